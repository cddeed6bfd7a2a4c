import type { SessionEvent, ToolCall, Transcript } from "../../model/events";
import type { ExportSummary } from "../../model/exports";
import { shortPath } from "../../model/paths";
import type { Session } from "../../model/session";
import { gitWorkOf } from "../commit-wording";
import { dotted, joined, lines, paragraphs } from "../joined";
import { KIND_LABELS } from "../session-labels";
import { prose } from "./markdown-prose";
import { codeBlock, MOST_SHOWN, plainLine, quoted, shortened } from "./markdown-text";
import { callFacts, diffText, imagesNote, inputText, sessionFields, targetOf, withDepths, zonedTime } from "./outline";
import { maskingNote } from "./wording";

const block = (text: string | undefined, language = "text", most = MOST_SHOWN.output) =>
  text?.trim() && codeBlock(shortened(text, most), language);

function header(session: Session, summary: ExportSummary): string {
  const fields = sessionFields(session).map(([label, value]) => `- **${label}:** ${plainLine(value)}`);
  const work = gitWorkOf(session).flatMap(([name, items]) => [
    `- **${name}:**`,
    ...items.map(({ text, url }) => `  - ${url ? `[${plainLine(text)}](${url})` : plainLine(text)}`),
  ]);
  const note = `Exported by Backstory. ${maskingNote(summary)}`;
  return paragraphs(`# ${plainLine(session.title)}`, lines(...fields, ...work), note);
}

function callMarkdown(call: ToolCall, marks: string[], cwd: string | undefined): string {
  const title = joined(" ", [`**${plainLine(call.name)}**`, plainLine(targetOf(call, cwd))]);
  const diffs = call.files.flatMap(({ path, change }) => {
    const diff = change && block(diffText(change), "diff", MOST_SHOWN.text);
    return diff ? [path !== call.target && plainLine(`File: ${shortPath(path, cwd)}`), diff] : [];
  });
  return paragraphs(
    dotted(title, ...callFacts(call), ...marks),
    block(inputText(call), call.scripts?.length ? "sh" : typeof call.input === "string" ? "text" : "json"),
    ...diffs,
    block(call.output),
  );
}

function eventMarkdown(event: SessionEvent, cwd: string | undefined): string {
  const images = imagesNote(event);
  const marks = [event.subagent ? "subagent" : "", event.inherited ? "inherited" : "", images && `${images} left out`];
  if (event.kind === "tool") return callMarkdown(event, marks, cwd);
  const label = KIND_LABELS[event.kind];
  const opensTurn = (event.kind === "prompt" || event.kind === "command") && !event.subagent;
  const title = opensTurn ? [`## ${label}`, event.timestamp && zonedTime(event.timestamp)] : [`**${label}**`];
  // In a quotation, a text's own headings and unclosed blocks cannot pass for the document's.
  const body =
    event.kind === "context"
      ? block(event.text)
      : event.text.trim() && quoted(prose(shortened(event.text, MOST_SHOWN.text)));
  return paragraphs(dotted(...title, ...marks), body);
}

export function markdownExport({ session, events }: Transcript, summary: ExportSummary): string {
  const sections = withDepths(events).map(([event, depth]) => {
    let markdown = eventMarkdown(event, session.cwd);
    for (let level = 0; level < depth; level++) markdown = quoted(markdown);
    return markdown;
  });
  return `${[header(session, summary), ...sections].join("\n\n")}\n`;
}
