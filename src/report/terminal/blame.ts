import { agentLabel } from "../../model/agent-labels";
import type { BlameRange, FileBlame } from "../../model/blame";
import { formatDateTime } from "../format";
import { paragraphs } from "../joined";
import { terminalLine } from "../terminal-text";
import { withControlSigns } from "./patch";
import type { ListLayout } from "./sessions";
import { formatTable } from "./table";

/** Controls show as signs, so that no line can hide a part of itself. */
export const shownCode = (line: string): string =>
  withControlSigns(line).replace(/[\r\f\u2028-\u202e\u2066-\u2069]/g, "\ufffd");

/** Laid out like `git blame`, then a key to the sessions. `lines` are the lines to show, by their numbers. */
export function blameText({ ranges, sessions }: FileBlame, lines: Map<number, string>, layout: ListLayout): string {
  const authors = new Map<number, BlameRange>();
  for (const range of ranges) for (let line = range.start; line <= range.end; line++) authors.set(line, range);
  const idOf = (id: string) => terminalLine(layout.shortId(id));
  const idWidth = Math.max(1, ...sessions.map(({ id }) => idOf(id).length));
  const agentWidth = Math.max(0, ...sessions.map(({ agent }) => agentLabel(agent).length));
  const numberWidth = String([...lines.keys()].at(-1)).length;
  const margin = (range?: BlameRange) => {
    if (sessions.length === 0) return "- (";
    const id = (range ? idOf(range.sessionId) : "-").padEnd(idWidth);
    const time = (range?.timestamp ? formatDateTime(range.timestamp) : "").padEnd(formatDateTime(0).length);
    return `${id} (${agentLabel(range?.agent ?? "").padEnd(agentWidth)} ${time} `;
  };
  const rows = [...lines].map(
    ([number, text]) => `${margin(authors.get(number))}${String(number).padStart(numberWidth)}) ${shownCode(text)}`,
  );
  const asked = new Map(ranges.map((range) => [`${range.sessionId} ${range.prompt ?? ""}`, range]));
  const titles = new Map(sessions.map(({ id, title }) => [id, title]));
  const key = formatTable(
    [...asked.values()].sort((a, b) => (a.timestamp ?? "").localeCompare(b.timestamp ?? "")),
    [
      { heading: "Session", cell: ({ sessionId }) => idOf(sessionId) },
      { heading: "Edited", cell: ({ timestamp }) => timestamp && formatDateTime(timestamp) },
      {
        heading: "Prompt",
        cell: ({ sessionId, prompt = titles.get(sessionId), approves }) =>
          [prompt, approves].filter(Boolean).join(" → "),
        cut: "end",
      },
    ],
    layout.width,
  );
  return paragraphs(rows.join("\n"), asked.size > 0 && key);
}
