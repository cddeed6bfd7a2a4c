// Applies one recorded change to a whole text, or takes it back. Each answer is undefined unless the change fits.
import { countLines, type FileChange, type Hunk, type Replacement, splitLines } from "../changes";

/** Each with its own line ending. */
export const linesOf = (text: string): string[] => text.match(/[^\n]*\n|[^\n]+/g) ?? [];
export const withLf = (text: string): string => text.replaceAll("\r\n", "\n");
export const withCrlf = (text: string): string => text.replace(/\r?\n/g, "\r\n");
export const isCrlf = (text: string): boolean => text.includes("\r\n") && !/(?<!\r)\n/.test(text);

/** A hunk's lines before the change ("-") or after it ("+"). */
export const sideOf = ({ lines }: Hunk, side: "-" | "+"): string[] =>
  lines.filter((line) => line.startsWith(side) || line.startsWith(" ")).map((line) => line.slice(1));

const bare = (line: string) => line.replace(/^\uFEFF|\r?\n?$/g, "");

function replaceIn(text: string, replacement: Replacement): string | undefined {
  // Agents write "\n" whatever the file has, and their tools adapt it.
  const adapts = isCrlf(text) || !text.includes(replacement.oldText);
  const [oldText = "", newText = ""] = [replacement.oldText, replacement.newText].map(adapts ? withCrlf : String);
  if (oldText === "") return text === "" ? replacement.newText : undefined;
  const pieces = text.split(oldText);
  return pieces.length === 2 || (pieces.length > 2 && replacement.all) ? pieces.join(newText) : undefined;
}

const replaced = (text: string, replacements: readonly Replacement[]) =>
  replacements.reduce<string | undefined>((now, one) => (now === undefined ? now : replaceIn(now, one)), text);

function substituted(text: string, substitutions: readonly Replacement[]): string {
  const inLine = (line: string, { oldText, newText, all }: Replacement) =>
    line[all ? "replaceAll" : "replace"](oldText, () => newText);
  return substitutions.reduce((now, one) => now.replace(/[^\n]+/g, (line) => inLine(line, one)), text);
}

/** At its recorded line. Without one, at the only place from `from` on that has its lines. */
function placeOf(hunk: Hunk, lines: readonly string[], from: number): number | undefined {
  const wanted = sideOf(hunk, "-").map(bare);
  const fitsAt = (at: number) => at >= from && at <= lines.length && wanted.every((line, i) => lines[at + i] === line);
  if (hunk.oldStart !== undefined) {
    const at = Math.max(0, hunk.oldStart - 1);
    return fitsAt(at) ? at : undefined;
  }
  const places = [...lines.keys(), lines.length].filter(fitsAt);
  return places.length === 1 ? places[0] : undefined;
}

function patched(text: string, hunks: readonly Hunk[]): string | undefined {
  const lines = linesOf(text);
  const bared = lines.map(bare);
  const ending = isCrlf(text) ? "\r\n" : "\n";
  let result = "";
  let next = 0;
  for (const hunk of hunks) {
    const at = placeOf(hunk, bared, next);
    if (at === undefined) return undefined;
    result += lines.slice(next, at).join("");
    next = at;
    for (const line of hunk.lines) {
      if (!line.startsWith("+")) next++;
      if (line.startsWith("-")) continue;
      const kept = line.startsWith("+") ? line.slice(1).replace(/\r$/, "") + ending : (lines[next - 1] ?? "");
      result += kept.endsWith("\n") ? kept : kept + ending;
    }
  }
  if (next < lines.length) return result + lines.slice(next).join("");
  return text === "" || text.endsWith("\n") ? result : result.replace(/\r?\n$/, "");
}

/** Whether the agent's own diff has its lines where this text has them. It may show tabs as spaces. */
function agrees(text: string, hunks: readonly Hunk[] = [], side: "-" | "+"): boolean {
  const lines = hunks.length > 0 ? splitLines(text) : [];
  const squeezed = (line = "") => line.replace(/\s+/g, "");
  return hunks.every((hunk) => {
    const start = side === "-" ? hunk.oldStart : hunk.newStart;
    return !start || sideOf(hunk, side).every((line, i) => squeezed(line) === squeezed(lines[start - 1 + i]));
  });
}

function growsAs(before: string, after: string, hunks: readonly Hunk[] = []): boolean {
  const { added, removed } = countLines(hunks);
  return splitLines(after).length - splitLines(before).length === added - removed;
}

/** A tool that removes text may take the newline after it too. Its hunks tell. */
const withLineEnd = (one: Replacement) => (one.newText === "" ? { ...one, oldText: `${one.oldText}\n` } : one);

/** The text after a change. */
export function applied(before: string, change: FileChange): string | undefined {
  const { kind, after, replacements, substitutions, hunks } = change;
  if (kind === "append") return after === undefined ? undefined : before + after;
  if (!agrees(before, hunks, "-")) return undefined;
  if (kind === "delete") return "";
  if (after !== undefined) return after;
  if (substitutions) return substituted(before, substitutions);
  const readings = replacements?.length ? [replacements] : [];
  if (hunks?.length && replacements?.some(({ newText }) => newText === ""))
    readings.push(replacements.map(withLineEnd));
  const fitting = readings
    .flatMap((reading) => replaced(before, reading) ?? [])
    .filter((text) => agrees(text, hunks, "+"));
  // At the end of a file both readings have the hunks' lines, and only their number tells.
  if (fitting.length > 1) return fitting.find((text) => growsAs(before, text, hunks)) ?? fitting[0];
  if (fitting.length === 1) return fitting[0];
  // Beside replacements, hunks are for show, and cannot be trusted with a file's tabs.
  const isForShow = replacements?.some(({ oldText, newText }) => (oldText + newText).includes("\t"));
  return hunks?.length && !isForShow ? patched(before, hunks) : undefined;
}

const flipped = (line: string) => line.replace(/^[+-]/, (mark) => (mark === "+" ? "-" : "+"));

/** The text before a change, if the change turns it into exactly `after`. */
export function undone(after: string, change: FileChange): string | undefined {
  const { kind, replacements, hunks } = change;
  if (kind === "delete") return undefined;
  if (kind === "append") {
    return change.after && after.endsWith(change.after) ? after.slice(0, -change.after.length) : undefined;
  }
  // Of several occurrences, some may have been there before; so only one that is alone is taken back.
  const before = applied(after, {
    kind: "update",
    replacements: replacements?.map(({ oldText, newText }) => ({ oldText: newText, newText: oldText })).reverse(),
    hunks: hunks?.map((hunk) => ({ oldStart: hunk.newStart, newStart: hunk.oldStart, lines: hunk.lines.map(flipped) })),
  });
  return before !== undefined && applied(before, change) === after ? before : undefined;
}

/** Whether a text that the transcript never showed is borne out by a change: it has the lines that the change names. */
export function bearsOut(text: string, change: FileChange): boolean {
  const { replacements = [], substitutions = [], hunks = [] } = change;
  const namesLines = replacements.length + substitutions.length > 0 || hunks.some((one) => sideOf(one, "-").length > 0);
  return (
    namesLines && substitutions.every(({ oldText }) => text.includes(oldText)) && applied(text, change) !== undefined
  );
}
