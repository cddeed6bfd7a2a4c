// What the editor says before sessions leave.
import { sumOf } from "../../model/collections";
import { SHARE_LEVELS } from "../../model/sharing";
import type { SharePreview } from "../../model/team";
import { formatBytes, plural } from "../../report/format";
import { joined, lines, paragraphs } from "../../report/joined";
import { LEVEL_MEANINGS, sentOf, shareRisks } from "../../report/team-wording";
import { oneLine } from "../rows/wording";

/** A dialog does not scroll. */
const MOST_NAMED = 4;

export const shareQuestion = (preview: SharePreview): string =>
  `Share ${plural(sentOf(preview).length, "session")} to ${oneLine(preview.remote.name)}?`;

/** The preview in short. */
export function shareDetail(preview: SharePreview): string {
  const { remote, author, skipped, warnings } = preview;
  const sent = sentOf(preview);
  const counted = (count: number, one: string, many?: string) => count > 0 && plural(count, one, many);
  const held = (part: "edits" | "prompts" | "replies" | "calls") => sumOf(sent, ({ holds }) => holds[part]);
  const contents = joined(", ", [
    counted(held("edits"), "edit"),
    counted(new Set(sent.flatMap(({ holds }) => holds.files)).size, "file"),
    counted(held("prompts"), "prompt"),
    counted(held("replies"), "reply", "replies"),
    counted(held("calls"), "call"),
    formatBytes(sumOf(sent, ({ bytes }) => bytes)),
  ]);
  const levels = SHARE_LEVELS.filter((level) => sent.some((one) => one.level === level));
  return paragraphs(
    lines(
      ...sent.slice(0, MOST_NAMED).map(({ title }) => `• ${oneLine(title, 55)}`),
      sent.length > MOST_NAMED && `and ${String(sent.length - MOST_NAMED)} more`,
      skipped.length > 0 && `Skipped: ${plural(skipped.length, "session")}. The preview says why.`,
    ),
    lines(...levels.map((level) => `"${level}" is ${LEVEL_MEANINGS[level]}.`), contents),
    lines(`To ${oneLine(remote.url)}`, `As ${oneLine(`${author.name} <${author.email}>`)}`),
    ...[...shareRisks(preview), ...warnings].map((text) => oneLine(text, Infinity)),
  );
}

/** Why a preview has nothing to send. */
export function nothingToShare({ sessions, skipped, remote }: SharePreview): string {
  const reasons = [...new Set(skipped.map(({ reason }) => reason))];
  return joined(" ", [
    "Nothing new to share.",
    sessions.length > 0 && `${plural(sessions.length, "session is", "sessions are")} on ${remote.name} already.`,
    skipped.length > 0 && `Skipped ${plural(skipped.length, "session")}: ${reasons.join("; ")}.`,
  ]);
}
