// Plays a file's edits forward, to count what each wrote as blame counts what is left. docs/analytics.md has the method.
import { entryOf } from "../model/collections";
import { withoutSpace } from "../model/text";
import type { Edit } from "./edits";

type SessionEdit = Edit & { sessionId: string };

interface Line {
  essence: string;
  edit: number;
}

const marked = ({ hunks }: Edit, mark: string) =>
  hunks.flatMap(({ lines }) => lines.flatMap((line) => (line.startsWith(mark) && withoutSpace(line.slice(1))) || []));

/** Texts with how often each is there. */
export class Bag {
  private readonly counts = new Map<string, number>();

  constructor(texts: readonly string[]) {
    for (const text of texts) this.counts.set(text, (this.counts.get(text) ?? 0) + 1);
  }

  take(text: string): boolean {
    const count = this.counts.get(text) ?? 0;
    if (count > 0) this.counts.set(text, count - 1);
    return count > 0;
  }
}

class Replay {
  readonly written = new Set<Line>();
  /** The written lines that the file still has. */
  private readonly present = new Map<string, Line[]>();

  constructor(private readonly edits: readonly SessionEdit[]) {}

  apply(edit: SessionEdit, index: number): void {
    const isWhole = edit.kind === "create" || edit.kind === "overwrite" || edit.kind === "delete";
    const added = edit.kind === "delete" ? [] : marked(edit, "+");
    const removed = isWhole ? [...this.present.values()].flat().map(({ essence }) => essence) : marked(edit, "-");
    // A line on both sides was only carried along, indented or moved.
    const [before, after] = [new Bag(removed), new Bag(added)];
    const [news, olds] = [added.filter((line) => !before.take(line)), removed.filter((line) => !after.take(line))];
    olds.forEach((old, i) => {
      const mayBePart = edit.isPartial && (i === 0 || i === olds.length - 1) && !this.present.get(old)?.length;
      const whole = (mayBePart && this.holding(old)[0]) || old;
      this.remove(whole, edit);
      const only = olds.length === 1 && news.length === 1 ? news[0] : undefined;
      if (only !== undefined) news[0] = whole.replace(old, () => only);
    });
    for (const essence of news) this.add({ essence, edit: index });
    for (const { oldText, newText, all } of edit.substitutions ?? []) {
      const [from, to] = [withoutSpace(oldText), withoutSpace(newText)];
      for (const old of from === "" || from === to ? [] : this.holding(from)) {
        this.remove(old, edit);
        this.add({ essence: all ? old.replaceAll(from, () => to) : old.replace(from, () => to), edit: index });
      }
    }
  }

  private holding(part: string): string[] {
    const found: string[] = [];
    for (const [essence, lines] of this.present) {
      if (essence.includes(part)) for (const line of lines) found.push(line.essence);
    }
    return found;
  }

  private add(line: Line): void {
    if (line.essence === "") return;
    this.written.add(line);
    entryOf(this.present, line.essence, () => []).push(line);
  }

  private remove(essence: string, { sessionId }: SessionEdit): void {
    const line = this.present.get(essence)?.pop();
    if (line && this.edits[line.edit]?.sessionId === sessionId) this.written.delete(line);
  }
}

/** For each edit, oldest first, its new lines that its own session did not take back: no blank ones, and no white space. */
export function writtenLines(edits: readonly SessionEdit[]): string[][] {
  const replay = new Replay(edits);
  edits.forEach((edit, index) => {
    replay.apply(edit, index);
  });
  const lines = edits.map((): string[] => []);
  for (const { edit, essence } of replay.written) lines[edit]?.push(essence);
  return lines;
}
