// When each line of a file was first committed, although an amend, a rebase or a squash may have dated it anew.
import { hidesOldText } from "../../blame/blame";
import { committedLinesIn } from "../../blame/committed";
import type { CommittedLine, CommitTimes } from "../../repository/commit-times";
import type { Context } from "../context";
import { leadOfSession } from "./session-clock";
import type { Write } from "./writes";

export const textOf = (lines: readonly CommittedLine[]): string => lines.map(({ text }) => `${text}\n`).join("");

/** Only a rewrite that hides the old text can take a person's lines, so only what was committed before one is looked up. */
export async function datedLines(
  context: Context,
  times: CommitTimes,
  name: string,
  edits: readonly Write[],
): Promise<CommittedLine[]> {
  const lines = await times.linesOf(name);
  const commits = [...new Set(lines.flatMap(({ commit }) => commit ?? []))];
  for (const edit of edits.filter((one, at) => hidesOldText(one, edits[at - 1]))) {
    const { row, entry } = edit;
    if (edit.time === undefined || commits.length === 0) continue;
    const time = edit.time - (leadOfSession(context, entry, (id) => times.reflog().named(id)) ?? 0);
    const later = commits.filter((commit) => commit.time > time);
    if (later.length === 0) continue;
    const { versions, unknown } = await times.replacedVersionsOf(name, { time, branch: row.branch }, later);
    for (const version of versions) {
      const had = committedLinesIn(textOf(lines), version);
      lines.forEach((line, at) => (line.time = Math.min(line.time, had[at]?.time ?? Infinity)));
    }
    for (const line of lines) if (line.commit && unknown.has(line.commit)) line.mayDateFrom = line.commit.authored;
  }
  return lines;
}
