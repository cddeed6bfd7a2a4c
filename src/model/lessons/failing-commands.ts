// Groups commands that failed alike in several sessions, and were then changed alike.
import { groupBy } from "../collections";
import { compareText } from "../text";
import { type CommandLesson, FEWEST_SESSIONS, MOST_MOMENTS, type Retry } from "./lesson";

export interface NamedRetry {
  /** Such as "go build". */
  name: string;
  /** The kind of error. */
  cause: string;
  retry: Retry;
}

/** How a command's output is shown, which mends nothing. */
const PLUMBING = /\s\d?>\s?(?:&\d|\/dev\/null)|\s\|\s*(?:head|tail|cat)\b[^|;&\n]*/g;
const SEPARATOR = /^(?:&&|\|\|?|;|\\)$/;
const MISSING_FILE = /no such file|not found|does not exist|no matches/i;
/** A retry has at least this share of the shorter command's words. */
const LEAST_ALIKE = 0.5;

/** What is in quotes is one word. */
const typedWords = (command: string): string[] =>
  (command.replace(PLUMBING, "").match(/(?:"[^"]*"|'[^']*'|\S)+/g) ?? []).filter((word) => !SEPARATOR.test(word));

/** Ids differ from session to session, so each is N. An option and its value are two words, however they are written. */
const partsOf = (word: string) =>
  word.replace(/(?<![a-z\d])(?:(?=[a-f]*\d)[\da-f]{7,40}\b|\d+)/gi, "N").split(/(?<=^-[\w-]+)=/);

const wordsOf = (command: string) => new Set(typedWords(command).flatMap(partsOf));

/** The words that all of these commands have, as the first has them. */
function sharedWords(commands: readonly string[]): string {
  const all = commands.map(wordsOf);
  const isShared = (word: string) => partsOf(word).every((part) => all.every((words) => words.has(part)));
  return typedWords(commands[0] ?? "")
    .filter(isShared)
    .map((word) => partsOf(word).join("="))
    .join(" ");
}

const without = (words: ReadonlySet<string>, others: ReadonlySet<string>) =>
  [...words].filter((one) => !others.has(one));

/** "*.md" for each kind of file that it names. */
const fileKindsOf = (command: string) =>
  new Set(typedWords(command).flatMap((word) => /(?<=\w)\.[a-z]{1,4}$/.exec(word)?.map((end) => `*${end}`) ?? []));

type Change = Pick<CommandLesson, "dropped" | "added">;
type Commands = Pick<Retry, "failed" | "worked">;

const droppedFileKinds = ({ failed, worked }: Commands): Change => ({
  dropped: without(fileKindsOf(failed), fileKindsOf(worked)),
  added: [],
});

function changedWords({ failed, worked }: Commands): Change {
  const before = wordsOf(failed);
  const after = wordsOf(worked);
  return { dropped: without(before, after), added: without(after, before) };
}

/** Whether a command is another go at the one that failed, which goes by `name`, and not the very same. */
export function isRetryOf(name: string, failed: string, worked: string): boolean {
  const { dropped, added } = changedWords({ failed, worked });
  const kept = wordsOf(failed).size - dropped.length;
  const [program = "", ...subcommands] = name.split(" ");
  if (!worked.includes(program) || dropped.length + added.length === 0) return false;
  // Another subcommand is the same job only if it is given the same arguments.
  if (subcommands.some((word) => dropped.includes(word))) return dropped.length === 1 && kept > subcommands.length;
  return kept >= LEAST_ALIKE * (kept + Math.min(dropped.length, added.length));
}

/** Without the folders and numbers of one occurrence. */
const errorKind = (error: string) => partsOf(error.replace(/\S*[/\\]/g, "")).join("=");

const sessionsOf = (group: readonly NamedRetry[]) => groupBy(group, ({ retry }) => retry.sessionId);

/** Of those that failed alike, the ones that made the change that most sessions made. */
function lessonOf(group: readonly NamedRetry[], changeOf: (retry: Retry) => Change): CommandLesson | undefined {
  const changes = group.flatMap((one) => {
    const { dropped, added } = changeOf(one.retry);
    return [...dropped.map((word) => `- ${word}`), ...added.map((word) => `+ ${word}`)].map((how) => ({ ...one, how }));
  });
  const [alike = []] = [...groupBy(changes, ({ how }) => how).values()].sort(
    (a, b) => sessionsOf(b).size - sessionsOf(a).size,
  );
  const lengthOf = ({ retry }: NamedRetry) => retry.failed.length + retry.worked.length;
  const retries = [...sessionsOf(alike.sort((a, b) => lengthOf(a) - lengthOf(b))).values()].map(([{ retry }]) => retry);
  if (retries.length < FEWEST_SESSIONS) return undefined;
  const all = retries.map(changeOf);
  const inAll = (side: "dropped" | "added") =>
    all[0]?.[side].filter((word) => all.every((change) => change[side].includes(word))) ?? [];
  return {
    kind: "command",
    command: sharedWords(retries.map(({ failed }) => failed)),
    dropped: inAll("dropped"),
    added: inAll("added"),
    sessionCount: retries.length,
    retries: retries.slice(0, MOST_MOMENTS),
  };
}

/** The same error with the same change. Else, for a program that takes no files of some kind, any error about them. */
function lessonsOf(group: readonly NamedRetry[]): CommandLesson[] {
  const byError = [...groupBy(group, ({ retry }) => errorKind(retry.error)).values()];
  const exact = byError.flatMap((alike) => lessonOf(alike, changedWords) ?? []);
  if (exact.length > 0) return exact;
  const aboutPresentFiles = group.filter(({ retry }) => !MISSING_FILE.test(retry.error));
  return [lessonOf(aboutPresentFiles, droppedFileKinds) ?? []].flat();
}

export const failingCommandsIn = (retries: readonly NamedRetry[]): CommandLesson[] =>
  [...groupBy(retries, ({ name, cause }) => `${name}\n${cause}`).values()]
    .flatMap(lessonsOf)
    .sort((a, b) => b.sessionCount - a.sessionCount || compareText(a.command, b.command));
