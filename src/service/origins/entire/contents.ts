// What checkpoints hold, short of the transcripts' text. A tree never changes, so each is looked into once.
import { batchesOf } from "../../../model/collections";
import { parseIndexed } from "../../../model/errors";
import type { Blob } from "../../../repository/blobs";
import { type Metadata, parseMetadata } from "./metadata";
import type { CloneObjects, Objects, TreeEntry, Unread } from "./objects";

export interface StoredSession extends Metadata {
  /** In the checkpoint: "0/" and so on, or "" in the earliest layout. */
  folder: string;
  /** The chunks of the agent's own transcript. */
  full?: Blob[];
  /** Those of Entire's rendering of it. */
  compact?: Blob[];
}

export interface Contents {
  sessions: StoredSession[];
  subagents: { name: string; chunks: Blob[] }[];
  /** By path in the checkpoint. */
  unread: { path: string; why: Unread }[];
  odd: { path: string; why: string }[];
}

/** A folder of a checkpoint that may hold a transcript. */
interface Folder {
  contents: Contents;
  path: string;
  entries: TreeEntry[];
}

const CHECKPOINTS_AT_ONCE = 500;
/** Room for several hundred sessions or subagents. */
const LARGEST_TREE = 32 * 1024;
const LARGEST_METADATA = 4 * 2 ** 20;
/** Above git's 64 MiB, a blob cannot be read. Entire cuts at 50. */
const LARGEST_CHUNK = 60 * 2 ** 20;
const LARGEST_TRANSCRIPT = 256 * 2 ** 20;
const SESSION_FOLDER = /^\d{1,4}$/;
const TASKS = "tasks";
const SUBAGENT_FILE = /^agent-[\w-]{1,100}\.jsonl$/;
const TRANSCRIPT_FILE = /^(?:full\.(?:jsonl|log)|transcript\.jsonl|agent-.*\.jsonl)(?:\.\d{3})?$/;

const fileIn = ({ entries }: Folder, name: string) => entries.find((one) => one.name === name && one.kind === "file");

type Unopened = Omit<Folder, "entries"> & { id: string };

async function opened(objects: Objects, folders: readonly Unopened[]): Promise<Folder[]> {
  const entriesOf = await objects.trees(
    folders.map(({ id }) => id),
    LARGEST_TREE,
  );
  return folders.flatMap(({ contents, path, id }) => {
    const entries = entriesOf(id);
    if (typeof entries !== "string") return { contents, path, entries };
    contents.unread.push({ path, why: entries });
    return [];
  });
}

const foldersIn = (folders: readonly Folder[], isWanted: (name: string) => boolean): Unopened[] =>
  folders.flatMap(({ contents, path, entries }) =>
    entries.flatMap(({ name, id, kind }) =>
      kind === "folder" && isWanted(name) ? { contents, path: `${path}${name}/`, id } : [],
    ),
  );

/** The file, then `.001` and so on. Undefined unless all of it can be read. */
function chunksOf(folder: Folder, name: string, sizes: ReadonlyMap<string, number>): Blob[] | undefined {
  const chunks: Blob[] = [];
  let total = 0;
  let entry = fileIn(folder, name);
  while (entry) {
    const size = sizes.get(entry.id);
    total += size ?? 0;
    if (size === undefined || size > LARGEST_CHUNK || total > LARGEST_TRANSCRIPT) {
      folder.contents.unread.push({ path: folder.path + name, why: size === undefined ? "missing" : "tooLarge" });
      return undefined;
    }
    chunks.push({ id: entry.id, size });
    entry = fileIn(folder, `${name}.${String(chunks.length).padStart(3, "0")}`);
  }
  return total > 0 ? chunks : undefined;
}

async function addSessions(objects: Objects, folders: readonly Folder[], sizes: ReadonlyMap<string, number>) {
  const ids = folders.flatMap((folder) => fileIn(folder, "metadata.json")?.id ?? []);
  const metadataOf = await objects.read(ids, "blob", LARGEST_METADATA, parseMetadata);
  for (const folder of folders) {
    const { contents, path } = folder;
    const file = fileIn(folder, "metadata.json");
    const metadata = file ? metadataOf(file.id) : { why: "it has no metadata.json" };
    if (typeof metadata === "string") contents.unread.push({ path: `${path}metadata.json`, why: metadata });
    else if ("why" in metadata) contents.odd.push({ path, why: metadata.why });
    else {
      const full = chunksOf(folder, "full.jsonl", sizes) ?? chunksOf(folder, "full.log", sizes);
      const compact = metadata.isCompactWhole ? chunksOf(folder, "transcript.jsonl", sizes) : undefined;
      contents.sessions.push({ ...metadata, folder: path, full, compact });
    }
  }
}

async function lookInto(objects: Objects, trees: readonly string[]): Promise<Map<string, Contents>> {
  const all = new Map<string, Contents>(trees.map((id) => [id, { sessions: [], subagents: [], unread: [], odd: [] }]));
  const tops = await opened(
    objects,
    [...all].map(([id, contents]) => ({ contents, path: "", id })),
  );
  const inner = await opened(
    objects,
    foldersIn(tops, (name) => name === TASKS || SESSION_FOLDER.test(name)),
  );
  const isTasks = ({ path }: Folder) => path === `${TASKS}/`;
  const tasks = await opened(
    objects,
    foldersIn(inner.filter(isTasks), () => true),
  );
  const hasTranscript = (top: Folder) => fileIn(top, "full.jsonl") ?? fileIn(top, "full.log");
  const sessions = [...tops.filter(hasTranscript), ...inner.filter((folder) => !isTasks(folder))];

  const files = [...sessions, ...tasks].flatMap(({ entries }) =>
    entries.filter(({ name }) => TRANSCRIPT_FILE.test(name)),
  );
  const sizes = await objects.sizes(
    files.map(({ id }) => id),
    "blob",
  );
  await addSessions(objects, sessions, sizes);
  for (const task of tasks) {
    for (const { name } of task.entries.filter((entry) => SUBAGENT_FILE.test(entry.name))) {
      const chunks = chunksOf(task, name, sizes);
      if (chunks) task.contents.subagents.push({ name, chunks });
    }
  }
  return all;
}

/** By tree. */
export async function contentsOf({ index }: CloneObjects, objects: Objects, trees: readonly string[]) {
  const keyOf = (tree: string) => `entire:tree:${tree}`;
  const all = new Map<string, Contents>();
  const unseen = [...new Set(trees)].filter((tree) => {
    const kept = index.cached(keyOf(tree));
    if (kept !== undefined) all.set(tree, parseIndexed(kept) as Contents);
    return kept === undefined;
  });
  for (const batch of batchesOf(unseen, CHECKPOINTS_AT_ONCE)) {
    for (const [tree, contents] of await lookInto(objects, batch)) {
      all.set(tree, contents);
      // A partial clone may get the rest later.
      if (!contents.unread.some(({ why }) => why === "missing")) index.cache(keyOf(tree), JSON.stringify(contents));
    }
  }
  return all;
}
