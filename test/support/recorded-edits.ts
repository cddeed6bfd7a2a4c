import { structuredPatch } from "diff";
import type { ClaudeSession } from "./claude";

const withLf = (text: string) => text.replaceAll("\r\n", "\n");

/** A read of the whole file, as Claude Code numbers it. */
export function readWhole(session: ClaudeSession, file: string, text: string) {
  const lines = withLf(text).split("\n");
  return session.read(file, lines.map((line, at) => `${at + 1}\t${line}`).join("\n"));
}

/** An edit as Claude Code records it: with no carriage returns, tabs as spaces in its diff, and maybe no original. */
export function editOf(session: ClaudeSession, file: string, text: string, [from, to]: string[], withOriginal = true) {
  const before = withLf(text);
  const sides = [before, before.replace(from, () => to)].map((side) => side.replaceAll("\t", "  "));
  const { hunks } = structuredPatch("", "", sides[0], sides[1], "", "", { context: 1 });
  const result = { oldString: from, newString: to, originalFile: withOriginal ? before : null, structuredPatch: hunks };
  return session.edit(file, from, to, { result });
}
