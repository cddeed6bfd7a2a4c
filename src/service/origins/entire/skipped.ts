// What was passed over in Entire's refs, for `doctor`.
import { oneLine, withoutEscapes } from "../../../model/text";
import type { Unreadable } from "../../../store/listed-folders";
import type { Unread } from "./objects";

const MOST_NAMED = 20;
const LONGEST_PATH = 200;

export class Skipped {
  private readonly named: Unreadable[] = [];
  private unnamed = 0;
  private readonly notInClone = new Set<string>();
  private readonly withoutTranscript = new Set<string>();

  add(path: string, why: string): void {
    if (this.named.length >= MOST_NAMED) this.unnamed++;
    else this.named.push({ path: oneLine(withoutEscapes(path), LONGEST_PATH), why });
  }

  unread(path: string, why: Unread): void {
    if (why === "missing") this.notInClone.add(path);
    else this.add(path, "it is too large");
  }

  noTranscript(sessionId: string): void {
    this.withoutTranscript.add(sessionId);
  }

  list(): Unreadable[] {
    const path = "Entire's checkpoints";
    const absent = (names: Set<string>, why: string) => {
      const [first] = names;
      if (first === undefined) return [];
      const which = names.size === 1 ? first : `${first} and ${String(names.size - 1)} more`;
      return [{ path, why: `${why} ${which}`, isExpected: true }];
    };
    return [
      ...this.named,
      ...(this.unnamed > 0 ? [{ path, why: `${String(this.unnamed)} more were skipped` }] : []),
      ...absent(this.notInClone, "this clone lacks some of their files, as a partial clone does:"),
      ...absent(this.withoutTranscript, "they hold no transcript for session"),
    ];
  }
}
