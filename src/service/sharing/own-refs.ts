// The user's own refs on a remote, from all their machines. Every change starts from what the remote holds at that
// moment, never from a memory of what this machine sent, so no machine brings back what another has withdrawn.
import { setTimeout } from "node:timers/promises";
import { groupBy } from "../../model/collections";
import type { ShareLevel } from "../../model/sharing";
import type { Git } from "../../repository/git";
import { type Identity, type NewCommit, writeCommit } from "../../repository/git-commit";
import { GitError } from "../../repository/git-error";
import type { RemoteOf } from "../../repository/git-remote";
import { changeRefs, fetchObjects, localRefs, pushRef, type Refs, remoteRefs } from "../../repository/git-transfer";
import { BACKSTORY_REFS, copiesOf, copyOfRef, isBelow, isSameOwner, parseRef, refOf, VERSION, writerOf } from "./names";
import { type HeldFile, type WriterTree, writerTree } from "./writer-tree";

export interface OwnRef extends Pick<WriterTree, "files" | "withdrawals"> {
  writer: string;
  /** Empty if the remote does not have the ref yet. */
  tip: string;
}

/** What a ref is to hold. A ref's history never has what its tip has lost, so a change that takes back drops it. */
export interface RefUpdate extends Pick<NewCommit, "files" | "message"> {
  of: OwnRef;
  takesBack: boolean;
}

/** Each lost race is another's won, so this many processes can write one ref at once. */
const MOST_TRIES = 20;
const LONGEST_PAUSE_MS = 200;
/** How git and its servers say that a ref has moved since it was listed. */
const LOST_RACE =
  /stale info|cannot lock ref|failed to (?:update ref|lock)|incorrect old value|reference already exists|not our ref|unadvertised object/;

export const filesById = (refs: readonly OwnRef[]): Map<string, HeldFile[]> =>
  groupBy(
    refs.flatMap(({ files }) => files),
    ({ id }) => id,
  );

export function highestLevel(files: readonly HeldFile[]): ShareLevel | undefined {
  return files.find(({ level }) => !files.some((other) => isBelow(level, other.level)))?.level;
}

/** A ref's tree without some sessions, to be changed further. */
export function treeWithout({ files, withdrawals }: OwnRef, ids: { has(id: string): boolean }) {
  return new Map<string, { blob: string } | { text: string }>([
    ...files.filter(({ id }) => !ids.has(id)).map(({ path, blob }) => [path, { blob }] as const),
    ...withdrawals.map((path) => [path, { text: "" }] as const),
  ]);
}

export class OwnRefs {
  /** This person on this machine. */
  readonly writer: string;

  constructor(
    private readonly git: Git,
    private readonly remote: RemoteOf,
    private readonly author: Identity,
    machineId: string,
  ) {
    this.writer = writerOf(author.email, machineId);
  }

  /** As the remote had them when it was last asked. */
  async known(): Promise<OwnRef[]> {
    return this.read(await this.copiedTips());
  }

  /** As the remote has them now. Nobody else's refs are fetched. */
  async current(): Promise<OwnRef[]> {
    const { git, remote } = this;
    const known = await this.copiedTips();
    const tips = await this.remoteTips();
    const changed = [...new Set([...known.keys(), ...tips.keys()])].filter((one) => known.get(one) !== tips.get(one));
    await fetchObjects(
      git,
      remote,
      changed.flatMap((writer) => tips.get(writer) ?? []),
    );
    const changes = changed.map((writer) => ({ ref: this.copyOf(writer), id: tips.get(writer) }));
    await changeRefs(git, remote.root, changes);
    return this.read(tips);
  }

  /** Pushes what `plan` makes of the refs. If another process gets there first, it plans again from what that one left. */
  async update(plan: (refs: OwnRef[]) => RefUpdate[] | Promise<RefUpdate[]>): Promise<void> {
    for (let tries = 1; ; tries++) {
      try {
        for (const update of await plan(await this.current())) await this.push(update);
        return;
      } catch (error) {
        if (!(error instanceof GitError) || !LOST_RACE.test(error.message) || tries === MOST_TRIES) throw error;
        await setTimeout(Math.random() * LONGEST_PAUSE_MS);
      }
    }
  }

  private async push({ of: { writer, tip }, takesBack, files, message }: RefUpdate): Promise<void> {
    const { git, remote, author } = this;
    const id = await writeCommit(git, remote.root, { author, message, files, parent: takesBack ? undefined : tip });
    await pushRef(git, remote, { ref: refOf(writer), id, from: tip });
    await changeRefs(git, remote.root, [{ ref: this.copyOf(writer), id }]);
  }

  private copyOf(writer: string): string {
    return copyOfRef(this.remote.name, refOf(writer));
  }

  private async copiedTips(): Promise<Map<string, string>> {
    return this.ownOf(await localRefs(this.git, this.remote.root, [copiesOf(this.remote.name)]), this.remote.name);
  }

  private async remoteTips(): Promise<Map<string, string>> {
    return this.ownOf(await remoteRefs(this.git, this.remote, [`${BACKSTORY_REFS}/${VERSION}/*`]));
  }

  /** By writer. */
  private ownOf(refs: Refs, remote?: string): Map<string, string> {
    const tips = new Map<string, string>();
    for (const [ref, id] of refs) {
      const name = parseRef(ref);
      if (name?.version === VERSION && name.remote === remote && isSameOwner(name.writer, this.writer))
        tips.set(name.writer, id);
    }
    return tips;
  }

  /** This machine's comes first, also if it is still to be made. */
  private async read(tips: ReadonlyMap<string, string>): Promise<OwnRef[]> {
    const refs: OwnRef[] = [];
    for (const writer of new Set([this.writer, ...tips.keys()])) {
      const tip = tips.get(writer) ?? "";
      const tree = tip ? await writerTree(this.git, this.remote.root, tip) : { files: [], withdrawals: [] };
      refs.push({ ...tree, writer, tip });
    }
    return refs;
  }
}
