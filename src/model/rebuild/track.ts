import type { FileChange } from "../changes";
import type { Outcome } from "../events";
import { applied, bearsOut, isCrlf, undone, withCrlf, withLf } from "./apply";

/** A whole file: null if there is none, undefined if that is unknown. */
export type Text = string | null | undefined;

export interface Write {
  path: string;
  change: FileChange;
  outcome: Outcome;
  /** Its call has no recorded result. If its outcome is "ok", that is only presumed. */
  lacksResult?: true;
  /** The write is among the changes that were asked for. The others only tell what the file held. */
  shown: boolean;
}

/** A write, or a run of them, with what is known of the file on both sides. */
export interface Edit extends Write {
  before: Text;
  after: Text;
}

/** What is known of a file from outside the transcript. */
export interface Outside {
  /** The file's text in the commit that the session recorded. */
  committed?: string;
  /** The file has CRLF line endings, which the agent does not record. */
  crlf?: boolean;
}

export const isWhole = ({ before, after }: Edit): boolean => before !== undefined && after !== undefined;

export const onlyMoves = ({ kind, hunks, replacements, after }: FileChange): boolean =>
  kind === "move" && !hunks?.length && !replacements?.length && after === undefined;

/** Follows one file through a session, under all its names. */
export class Track {
  readonly edits: Edit[] = [];
  text: Text;
  usedCommit = false;
  private crlf: boolean;
  /** Edits from here on may yet be rebuilt from a later sight of the file. */
  private open = 0;

  constructor(
    public path: string,
    private readonly outside: Outside = {},
  ) {
    this.crlf = outside.crlf ?? false;
  }

  /** The whole file was seen to hold this. */
  see(seen: string): void {
    if (isCrlf(seen)) this.crlf = true;
    const text = this.withEndings(seen);
    let after: string | undefined = text;
    for (const edit of this.edits.slice(this.open).reverse()) {
      if (edit.outcome !== "ok") continue;
      if (isWhole(edit) || after === undefined) break;
      const known: string = edit.after ?? after;
      after = onlyMoves(edit.change) ? known : undone(known, edit.change);
      if (after !== undefined) Object.assign(edit, { before: after, after: known });
    }
    this.open = this.edits.length;
    this.text = text;
  }

  write(write: Write): void {
    if (write.outcome !== "ok") {
      this.edits.push({ ...write, before: undefined, after: undefined });
      if (write.outcome === "unknown") {
        this.text = undefined;
        this.open = this.edits.length;
      }
      return;
    }
    if (write.change.before !== undefined) this.see(write.change.before);
    const edit = { ...write, ...this.sidesOf(write.change) };
    this.text = edit.after;
    const last = this.edits.at(-1);
    // A run of edits keeps two texts, however long it is.
    const continues = last && isWhole(last) && isWhole(edit) && last.after === edit.before && last.shown === edit.shown;
    if (continues && last.path === edit.path) last.after = edit.after;
    else this.edits.push(edit);
  }

  private withEndings(text: string): string {
    return this.crlf && text === withLf(text) ? withCrlf(text) : text;
  }

  private sidesOf(recorded: FileChange): { before: Text; after: Text } {
    const { kind, hunks } = recorded;
    if (onlyMoves(recorded)) return { before: this.text, after: this.text };
    // An agent that drops carriage returns from the old text drops them from the new one too.
    const isStripped = recorded.before !== undefined && recorded.before !== this.text;
    const change = isStripped && recorded.after ? { ...recorded, after: this.withEndings(recorded.after) } : recorded;
    const { committed } = this.outside;
    const isUntouched =
      this.text === undefined && !this.edits.some((edit) => edit.outcome === "ok" && !onlyMoves(edit.change));
    if (isUntouched && committed !== undefined && bearsOut(committed, change)) {
      this.see(committed);
      this.usedCommit = true;
    }
    const before = kind === "create" ? (this.text ?? null) : this.text;
    if (kind === "create") this.crlf &&= before !== null;
    let after: Text = before === undefined ? undefined : applied(before ?? "", change);
    if (after !== undefined) return { before, after: kind === "delete" ? null : after };
    if (kind === "delete") after = null;
    else if (kind !== "append") after = change.after;
    const earlier = typeof after === "string" && hunks?.length ? undone(after, change) : undefined;
    return { before: before === null && kind === "create" ? null : earlier, after };
  }
}
