/** A job may keep the service busy for a fifth of the time. */
const REST_PER_WORK = 4;

/** Runs a job one at a time, and owes at most one more. The job must not reject. */
export class Paced {
  private owed: "now" | "soon" | undefined;
  private isRunning = false;
  private rest: NodeJS.Timeout | undefined;

  constructor(
    private readonly job: () => Promise<unknown>,
    private readonly shortestRestMs: number,
    private readonly longestRestMs = Infinity,
  ) {}

  /** For what the user asked. */
  now(): void {
    this.owed = "now";
    void this.run();
  }

  /** For news, which waits until the job has rested. */
  soon(): void {
    this.owed ??= "soon";
    void this.run();
  }

  dispose(): void {
    this.owed = undefined;
    this.wake();
  }

  private wake(): void {
    clearTimeout(this.rest);
    this.rest = undefined;
  }

  private async run(): Promise<void> {
    if (this.isRunning || !this.owed || (this.rest && this.owed === "soon")) return;
    this.dispose();
    this.isRunning = true;
    const start = Date.now();
    await this.job();
    this.isRunning = false;
    this.rest = setTimeout(
      () => {
        this.wake();
        void this.run();
      },
      Math.max(this.shortestRestMs, Math.min(this.longestRestMs, REST_PER_WORK * (Date.now() - start))),
    );
    // In a browser it is a number.
    if (typeof this.rest === "object") this.rest.unref();
    void this.run();
  }
}
