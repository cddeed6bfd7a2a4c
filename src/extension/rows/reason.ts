import type { Reason } from "../../model/answers";
import { oneLine } from "./wording";

/** Without the marks of headings, bold type and code, which take up room and say nothing. */
export const unmarked = (text: string): string => text.replace(/^[ \t]*#+ |\*\*|`/gm, "");

const plain = (text: string) => oneLine(unmarked(text));

/** Why an edit was made, on one line. */
export function reasonText({ prompt, approves }: Partial<Reason> = {}): string {
  if (prompt === undefined) return "No prompt was recorded";
  return approves ? `${oneLine(plain(prompt), 12)} → ${plain(approves)}` : plain(prompt);
}
