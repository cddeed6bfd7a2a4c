import type { Session } from "../../model/session";
import { localDay } from "../../report/format";

/** The day and the title's first plain words: a file's name travels too, and a word with digits may be a secret. */
export function fileNameOf({ startTime, title }: Pick<Session, "startTime" | "title">): string {
  const words = title.split(/\s+/).flatMap((word) => /^(\p{L}{1,20})[.,:;!?]?$/u.exec(word)?.[1]?.toLowerCase() ?? []);
  return [localDay(startTime), ...(words.length > 0 ? words.slice(0, 6) : ["session"])].join("-");
}
