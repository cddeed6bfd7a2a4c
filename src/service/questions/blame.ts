import fs from "node:fs";
import path from "node:path";
import { blameLines } from "../../blame/blame";
import { CLOCK_MS, commitTimesOf } from "../../blame/committed";
import type { Edit } from "../../blame/edits";
import type { BlameRange, FileBlame } from "../../model/blame";
import { entryOf } from "../../model/collections";
import { UserError } from "../../model/errors";
import { eventIdOf } from "../../model/indexed";
import { present, timestampOf } from "../../model/text";
import { type CommittedLine, committedLines } from "../../repository/commit-times";
import type { AccessRow } from "../../store/accesses";
import type { StoredSession } from "../../store/sessions";
import type { Catalog } from "../catalog";
import type { Engine } from "../engine";
import { accessesOfFile } from "../places/file-lineage";

export interface BlameOptions {
  /** In place of the file on disk: an unsaved buffer. */
  text?: string;
  /** The id of a commit, whose version of the file is meant. */
  revision?: string;
}

const LARGEST_FILE_MIB = 8;
/** As git tells a binary file. */
const SNIFFED_CHARACTERS = 8000;

export const isTooLarge = (size: number): boolean => size > LARGEST_FILE_MIB * 2 ** 20;
export const isBinary = (text: string): boolean => text.slice(0, SNIFFED_CHARACTERS).includes("\0");

function refuseIfLarge(file: string, size: number): void {
  if (isTooLarge(size)) {
    throw new UserError(`${file} is larger than ${String(LARGEST_FILE_MIB)} MiB, the most that is blamed.`);
  }
}

function textOnDisk(file: string): string {
  const stats = fs.existsSync(file) ? fs.statSync(file) : undefined;
  if (!stats?.isFile())
    throw new UserError(`${file} ${stats ? "is not a file. Choose a file in it" : "does not exist. Check its path"}.`);
  refuseIfLarge(file, stats.size);
  return fs.readFileSync(file, "utf8");
}

async function versionOf(engine: Engine, file: string, { text, revision }: BlameOptions) {
  const committed = revision === undefined ? undefined : await committedLinesOf(engine, file, revision);
  const version = text ?? committed?.map((line) => `${line.text}\n`).join("") ?? textOnDisk(file);
  refuseIfLarge(file, version.length);
  if (isBinary(version)) throw new UserError(`${file} is binary, so it has no lines.`);
  return { version, committed };
}

export async function committedLinesOf(
  { places, git }: Engine,
  file: string,
  revision = "HEAD",
): Promise<CommittedLine[]> {
  const place = places.forGit(file);
  return (place && (await git.optional(committedLines(git, place.checkout, place.relative, revision)))) ?? [];
}

export interface Write extends Edit {
  row: AccessRow;
  entry: StoredSession;
  sessionId: string;
}

/** The writes among these accesses that may have happened, oldest first. One with no time is placed by its session's. */
export function writesAmong({ index }: Engine, catalog: Catalog, accesses: readonly AccessRow[]): Write[] {
  const rows = accesses.filter(({ write }) => write);
  const changes = index.accesses.changesOf(rows);
  const orderOf = ({ time, entry }: Write) => time ?? Date.parse(entry.session.modifiedTime);
  return rows
    .flatMap((row) => {
      const [entry, change] = [catalog.at(row.session), changes.get(row.id)];
      return entry && change ? { ...change, time: row.time, row, entry, sessionId: entry.session.id } : [];
    })
    .sort((a, b) => orderOf(a) - orderOf(b));
}

function describe({ index }: Engine, row: AccessRow) {
  const { prompt, approves } = index.accesses.reasonFor(row) ?? {};
  const timestamp = timestampOf(row.time);
  return { timestamp, prompt, approves, eventId: eventIdOf(row.key), recordedPath: row.path, model: row.model };
}

/** Throws a UserError for a file that is missing, binary or too large. */
export async function blameFile(
  engine: Engine,
  catalog: Catalog,
  given: string,
  options: BlameOptions = {},
): Promise<FileBlame> {
  const file = path.resolve(given);
  const { version, committed } = await versionOf(engine, file, options);
  // A commit holds nothing of an edit that came after it.
  const latest = committed?.reduce((last, { time }) => Math.max(last, time + CLOCK_MS), 0) ?? Infinity;
  const edits = writesAmong(engine, catalog, await accessesOfFile(engine, file)).filter(
    ({ time = 0 }) => time < latest,
  );
  if (edits.length === 0) return { path: file, ranges: [], sessions: [] };
  const times = commitTimesOf(version, committed ?? (await committedLinesOf(engine, file)));

  const ranges: BlameRange[] = [];
  const described = new Map<(typeof edits)[number], ReturnType<typeof describe>>();
  const authors = blameLines(version, edits, times);
  authors.forEach((author, line) => {
    const [edit, last] = [edits[author ?? -1], ranges.at(-1)];
    if (!edit) return;
    if (last && authors[line - 1] === author) last.end++;
    else {
      const { id: sessionId, agent } = edit.entry.session;
      const details = entryOf(described, edit, () => describe(engine, edit.row));
      ranges.push(present<BlameRange>({ start: line + 1, end: line + 1, sessionId, agent, ...details }));
    }
  });
  const entries = new Set([...described.keys()].map(({ entry }) => entry));
  return { path: file, ranges, sessions: [...entries].map((entry) => catalog.session(entry)) };
}
