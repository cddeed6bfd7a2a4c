import { UserError } from "../model/errors";
import { pathKey } from "../model/paths";
import type { Session, SessionFilter } from "../model/session";
import { compareText, oneLine, present } from "../model/text";
import type { StoredSession } from "../store/sessions";
import type { Places } from "./places/places";
import type { SessionOrigin } from "./places/records";

function timeOf(value: string | Date | undefined): string | undefined {
  if (value === undefined) return undefined;
  const date = new Date(value);
  if (Number.isNaN(date.getTime()))
    throw new UserError(`"${String(value)}" is not a time. Give a date such as 2026-01-31.`);
  return date.toISOString();
}

function matcher(filter: SessionFilter): (session: Session) => boolean {
  const { cwd, gitRoot, repository, branch, agent, model, pinned } = filter;
  const [since, until] = [timeOf(filter.since), timeOf(filter.until)];
  const same = (wanted: string | undefined, value: string | undefined, fold = (text: string) => text) =>
    wanted === undefined || (value !== undefined && fold(wanted) === fold(value));
  return (session) =>
    (pinned === undefined || pinned === Boolean(session.pinned)) &&
    same(agent, session.agent) &&
    same(branch, session.branch) &&
    same(cwd, session.cwd, pathKey) &&
    same(gitRoot, session.gitRoot, pathKey) &&
    same(repository, session.repository, (name) => name.toLowerCase()) &&
    (model === undefined || (session.models ?? []).some((name) => name.toLowerCase().includes(model.toLowerCase()))) &&
    (since === undefined || session.modifiedTime >= since) &&
    (until === undefined || session.startTime <= until);
}

const newestFirst = ({ session: a }: StoredSession, { session: b }: StoredSession) =>
  compareText(b.modifiedTime, a.modifiedTime) || compareText(a.id, b.id);

/** The sessions that this process can see, at one state of the index. */
export class Catalog {
  readonly entries: readonly StoredSession[];
  readonly origins: readonly SessionOrigin[];
  private readonly byRow: Map<number, StoredSession>;
  private readonly described = new Map<number, Session>();

  /** `alwaysInScope`: the files in folders that the workspace names. */
  constructor(
    entries: StoredSession[],
    private readonly places: Places,
    private readonly alwaysInScope: ReadonlySet<string>,
  ) {
    this.entries = entries.sort(newestFirst);
    this.byRow = new Map(entries.map((entry) => [entry.row, entry]));
    this.origins = entries.map(({ session: { id, startTime, cwd, gitRoot, repository }, remote, commit }) => {
      return { id, startTime, cwd, gitRoot, repository, remote, commit };
    });
  }

  at(row: number): StoredSession | undefined {
    return this.byRow.get(row);
  }

  /** With what the disk adds to what was recorded. */
  session({ row, session }: StoredSession): Session {
    let described = this.described.get(row);
    if (!described) {
      const found = session.cwd === undefined ? {} : this.places.describe(session.cwd);
      const { gitRoot = found.gitRoot, repository = found.repository } = session;
      described = { ...session, ...present<Partial<Session>>({ gitRoot, repository }) };
      // Evidence may yet tie a vanished folder to a repository.
      if (found.gitRoot ?? repository) this.described.set(row, described);
    }
    return described;
  }

  /** By its id, or a unique prefix of it. */
  find(id: string): StoredSession | undefined {
    const matches = this.matching(id);
    return matches.length === 1 ? matches[0] : undefined;
  }

  require(id: string): StoredSession {
    const [first, ...others] = this.matching(id);
    const given = oneLine(id, 80);
    if (!first) throw new UserError(`No session has the id "${given}". "backstory list --all" shows them all.`);
    if (others.length === 0) return first;
    const examples = [first, ...others.slice(0, 2)].map(({ session }) => session.id).join(", ");
    const more = others.length > 2 ? ", …" : "";
    throw new UserError(
      `"${given}" is ambiguous: it begins ${String(others.length + 1)} ids (${examples}${more}). Give more of the id.`,
    );
  }

  /** Newest first. The filter's limit is left to the caller, whose order may differ. */
  async select(filter: SessionFilter): Promise<StoredSession[]> {
    const matches = matcher(filter);
    const needsDisk = filter.gitRoot !== undefined || filter.repository !== undefined;
    if (filter.repository !== undefined) await this.places.link(filter.repository);
    const inScope = filter.workspace && (await this.places.sessionsIn(filter.workspace));
    return this.entries.filter(
      (entry) =>
        (!inScope || inScope.has(entry.session.id) || entry.files.some((file) => this.alwaysInScope.has(file))) &&
        matches(needsDisk ? this.session(entry) : entry.session),
    );
  }

  /** One session by its id, or all that a filter keeps, up to its limit. */
  async chosen(of: string | SessionFilter): Promise<StoredSession[]> {
    return typeof of === "string" ? [this.require(of)] : (await this.select(of)).slice(0, of.limit);
  }

  private matching(id: string): StoredSession[] {
    const prefix = id.toLowerCase();
    const matches = id === "" ? [] : this.entries.filter(({ session }) => session.id.toLowerCase().startsWith(prefix));
    const exact = matches.filter(({ session }) => session.id === id);
    return exact.length > 0 ? exact : matches;
  }
}
