import type { FileBlame } from "../../model/blame";
import { UserError } from "../../model/errors";
import { Throttler } from "../../model/throttler";
import { afterChange, type TextChange } from "./line-ranges";

const TYPING_PAUSE_MS = 300;
/** In a long history `git blame` takes seconds. Past this wait, the lines that do not need it are shown first. */
const PATIENCE_MS = 150;
const STILL_DATING = "Git is still reading the history of the committed lines.";

/** As when an agent or a formatter has written the file: moving the ranges along would lose too many. */
const isRewrite = ({ range, text }: TextChange) => range.end.line - range.start.line > 1 && text.includes("\n");

/** The blame of one document. It asks once for each text and state of the index, one question at a time. */
export class LiveBlame {
  /** What is known of the present text, without waiting. A refused file has an error. */
  known: FileBlame | Error | undefined;
  private version = 0;
  private isStale = true;
  private readonly questions = new Throttler((signal) => this.askNow(signal));
  private typing: NodeJS.Timeout | undefined;
  private isDisposed = false;

  constructor(
    private readonly ask: (signal: AbortSignal, options?: { withoutHistory: true }) => Promise<FileBlame>,
    private readonly onChange: () => void,
  ) {}

  get isSettled(): boolean {
    return !this.isStale && !this.questions.isBusy;
  }

  /** Brings `known` up to date in the background, unless the user is typing. */
  update(): void {
    if (!this.isStale || this.typing || this.questions.isBusy) return;
    // Sending a huge file again and again, only to have it refused, would slow the editor.
    if (!(this.known instanceof UserError)) this.start();
  }

  /** The answer for the present text. Rejects with the reason if there is none. */
  async answer(): Promise<FileBlame> {
    // A busy index must not keep this waiting, so only a change of the text asks again.
    for (let asked = -1; asked !== this.version && !this.isDisposed;) {
      await this.settled();
      asked = this.version;
      if (this.isStale && !this.questions.isBusy) this.start();
      await this.settled();
    }
    if (!this.known || this.known instanceof Error)
      throw this.known ?? new UserError("The file was closed. Open it and ask again.");
    return this.known;
  }

  /** Resolves when the question under way, if there is one, has ended. */
  settled(): Promise<void> {
    return this.questions.settled();
  }

  /** The last answer stays on show until the next. */
  indexChanged(): void {
    if (!(this.known instanceof UserError)) this.isStale = true;
  }

  textChanged(changes: readonly TextChange[]): void {
    this.version++;
    this.questions.cancel();
    this.isStale = true;
    clearTimeout(this.typing);
    const isRewritten = changes.some(isRewrite);
    const pause = isRewritten ? 0 : TYPING_PAUSE_MS;
    this.typing = setTimeout(() => {
      this.typing = undefined;
      this.onChange();
    }, pause);
    const { known } = this;
    if (!known || known instanceof Error) return;
    const ranges = changes.reduce(afterChange, known.ranges);
    const claims = known.claims && changes.reduce(afterChange, known.claims);
    this.known = isRewritten ? undefined : { ...known, ranges, ...(claims && { claims }) };
    this.onChange();
  }

  /** Gives a refused file another chance, and git too if it failed. */
  saved(): void {
    if (this.known instanceof Error) this.known = undefined;
    else if (!this.known?.warnings) return;
    this.isStale = true;
  }

  dispose(): void {
    this.isDisposed = true;
    this.questions.dispose();
    clearTimeout(this.typing);
  }

  private start(): void {
    if (this.isDisposed) return;
    void this.questions.now().then(() => {
      if (!this.isDisposed) this.onChange();
    });
  }

  private async askNow(signal: AbortSignal): Promise<void> {
    this.isStale = false;
    const impatience = setTimeout(() => void this.showFirstAnswer(signal), PATIENCE_MS);
    const answer = await this.ask(signal).catch((error: unknown) =>
      error instanceof Error ? error : new Error(String(error)),
    );
    clearTimeout(impatience);
    if (!signal.aborted) this.known = answer;
  }

  private async showFirstAnswer(signal: AbortSignal): Promise<void> {
    const isWanted = () => !this.known && !signal.aborted;
    if (!isWanted()) return;
    // Whatever breaks this answer also breaks the whole one, which reports it.
    const first = await this.ask(signal, { withoutHistory: true }).catch(() => undefined);
    if (!first || !isWanted()) return;
    this.known = { ...first, warnings: first.warnings ?? [STILL_DATING] };
    this.onChange();
  }
}
