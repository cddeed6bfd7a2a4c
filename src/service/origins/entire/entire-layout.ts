// Entire's checkpoints as origins: one for each person who added some.
import { digest } from "../../../agents/reading/rows";
import { entryOf, groupBy } from "../../../model/collections";
import { keyOf } from "../../../model/indexed";
import type { Author } from "../../../model/session";
import { blobFilesAt, type CloneView, type Layout } from "../layout";
import type { Origin } from "../origin";
import { addersIn } from "./adders";
import { contentsOf } from "./contents";
import { byPerson, type Copy, longest, personKey } from "./copies";
import { Objects } from "./objects";
import { Names } from "./root";
import { Skipped } from "./skipped";
import { checkpointsIn, type Stores, storesAmong, tipsOf } from "./stores";
import { described, folderFor, subagentsTranscript, type Transcript, transcriptAmong } from "./transcripts";

interface Person {
  author?: Author;
  transcripts: Transcript[];
}

const MOST_COPIES = 500_000;

/** Every copy of a session, and of a subagent's file. */
async function copiesIn(clone: CloneView, stores: Stores, skipped: Skipped) {
  const objects = new Objects(clone, tipsOf(stores));
  const [checkpoints, adderOf] = await Promise.all([checkpointsIn(objects, stores, skipped), addersIn(clone, stores)]);
  const trees = checkpoints.map(({ tree }) => tree);
  const contentsByTree = await contentsOf(clone, objects, trees);
  const copies: Copy[] = [];
  const subagents: { name: string; transcript: Transcript }[] = [];
  const incomplete = new Set<string>();
  for (const { id, tree, place } of checkpoints) {
    const contents = contentsByTree.get(tree);
    if (!contents) continue;
    if (copies.length + subagents.length > MOST_COPIES) {
      skipped.add(place, `it comes after the first ${String(MOST_COPIES)} copies of sessions, as do others`);
      break;
    }
    const below = (path: string) => `${place}${place.includes(":") ? "/" : ":"}${path}`.replace(/[/:]$/, "");
    for (const { path, why } of contents.unread) skipped.unread(below(path), why);
    for (const { path, why } of contents.odd) skipped.add(below(path), why);
    const own = contents.sessions.map((session) => ({ ...session, author: adderOf(id, session.folder) }));
    for (const { sessionId, folder } of own) {
      if (contents.unread.some(({ path }) => path.startsWith(folder))) incomplete.add(sessionId);
    }
    copies.push(...own);
    for (const file of contents.subagents) {
      if (own[0]) subagents.push({ name: file.name, transcript: subagentsTranscript(clone, file, own[0], own) });
    }
  }
  return { copies, subagents, incomplete };
}

async function peopleIn(clone: CloneView, stores: Stores, skipped: Skipped): Promise<Map<string, Person>> {
  const { copies, subagents, incomplete } = await copiesIn(clone, stores, skipped);
  const people = new Map<string, Person>();
  const owners = new Map<Copy, Person>();
  for (const [sessionId, all] of groupBy(copies, (copy) => copy.sessionId)) {
    let isRead = false;
    for (const { author, copies: own } of byPerson(all, (one) => clone.isUser(one))) {
      const transcript = await transcriptAmong(clone, own);
      if (!transcript) continue;
      const person = entryOf(people, personKey(author), () => ({ author, transcripts: [] }));
      person.transcripts.push(transcript);
      for (const copy of own) owners.set(copy, person);
      isRead = true;
    }
    if (!isRead && !incomplete.has(sessionId)) skipped.noTranscript(sessionId);
  }
  for (const [person, own] of groupBy(subagents, ({ transcript }) => owners.get(transcript.copy))) {
    for (const same of groupBy(own, ({ name }) => name).values()) {
      const best = longest(same, ({ transcript }) => blobFilesAt(transcript.file)[transcript.file.path]);
      if (best) person?.transcripts.push(best.transcript);
    }
  }
  return people;
}

/** They only help to tell a root, so a clone without them does without. */
function trackedFiles({ git, root }: CloneView): Promise<Names> {
  return git.once(`entire tracked ${root}`, async () => {
    const args = ["ls-tree", "-r", "-z", "--name-only", "--full-tree", "HEAD"];
    return new Names((await git.run(root, args, { isQuiet: true }).catch(() => "")).split("\0"));
  });
}

function originOf(clone: CloneView, key: string, { author, transcripts }: Person): Origin {
  const byPath = new Map(transcripts.map((transcript) => [transcript.file.path, transcript]));
  const files = new Map(transcripts.map(({ file }) => [file.path, file]));
  let tracked = new Names([]);
  return {
    key: `entire ${key}`,
    // Two people's addresses can begin alike, and a fork's id must tell them apart.
    name: `${/[\w.-]{1,30}/.exec(key)?.[0] ?? "unknown"}-${Math.abs(keyOf(key)).toString(16).slice(-4)}`,
    author,
    isColleagues: !author || !clone.isUser(author),
    stamp: digest([...files.values()].map(({ path, stamp }) => [path, stamp])),
    async list() {
      tracked = await trackedFiles(clone);
      return { files, unreadable: [] };
    },
    describe(file, meta, recorded) {
      const transcript = byPath.get(file.path);
      return transcript ? described(transcript, meta, { recorded, tracked, nowhere: folderFor(clone) }) : meta;
    },
  };
}

export const entireLayout: Layout = async (clone) => {
  const skipped = new Skipped();
  const stores = storesAmong(clone.refs, skipped);
  const people = tipsOf(stores).length > 0 ? await peopleIn(clone, stores, skipped) : [];
  return { origins: [...people].map(([key, person]) => originOf(clone, key, person)), unreadable: skipped.list() };
};
