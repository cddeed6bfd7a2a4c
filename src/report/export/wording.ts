import type { ExportSummary } from "../../model/exports";
import type { Session } from "../../model/session";
import { localDay, plural } from "../format";

export function maskingNote({ maskedSecrets }: ExportSummary): string {
  if (maskedSecrets === undefined) return "Secrets were not masked.";
  return maskedSecrets === 0 ? "Masking found no secrets." : `${plural(maskedSecrets, "secret")} masked.`;
}

/** The day and the title's first plain words: a file's name travels too, and a word with digits may be a secret. */
export function fileNameOf({ startTime, title }: Pick<Session, "startTime" | "title">): string {
  const words = title.split(/\s+/).flatMap((word) => /^(\p{L}{1,20})[.,:;!?]?$/u.exec(word)?.[1]?.toLowerCase() ?? []);
  return [localDay(startTime), ...(words.length > 0 ? words.slice(0, 6) : ["session"])].join("-");
}
