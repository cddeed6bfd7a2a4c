/** A job that rests may keep the service busy for a fifth of the time. */
const REST_PER_WORK = 4;

/** The bounds of the rest after a run, which is longer the longer the run took. */
export interface Rest {
  shortestMs: number;
  longestMs?: number;
}

/** A run that has been asked for. All who ask before it starts share its result. */
class Request<T> {
  readonly controller = new AbortController();
  readonly result: Promise<T>;
  resolve!: (value: T | Promise<T>) => void;
  reject!: (reason: unknown) => void;
  skipsRest = false;

  constructor() {
    this.result = new Promise((resolve, reject) => {
      this.resolve = resolve;
      this.reject = reject;
    });
    // Nobody has to wait for a run, so its failure must not end the process.
    this.result.catch(() => undefined);
  }
}

/**
 * Runs a job one at a time, and owes at most one more run. Each method gives the result of a run that starts after the
 * call. A failure reaches only those who wait for the result, so a job that nobody waits for reports its own.
 */
export class Throttler<T = void> {
  private running: Request<T> | undefined;
  private owed: Request<T> | undefined;
  private restTimer: ReturnType<typeof setTimeout> | undefined;
  private isDisposed = false;

  /** The job's signal is aborted when its run has become stale, by `restart`, `cancel` or `dispose`. */
  constructor(
    private readonly job: (signal: AbortSignal) => Promise<T>,
    private readonly rest?: Rest,
  ) {}

  /** A run is under way or owed. */
  get isBusy(): boolean {
    return this.running !== undefined || this.owed !== undefined;
  }

  /** Runs once the run under way has ended, without a rest. */
  now(): Promise<T> {
    return this.request(true);
  }

  /** Runs once the run under way has ended and the job has rested. */
  soon(): Promise<T> {
    return this.request(false);
  }

  /** Like `now`, but aborts the run under way. Those who wait for that run get the result of the new one. */
  restart(): Promise<T> {
    const stale = this.running;
    const result = this.now();
    stale?.resolve(result);
    stale?.controller.abort();
    return result;
  }

  /** Aborts the run under way, and drops the one that is owed, which rejects with an AbortError. */
  cancel(): void {
    const { owed } = this;
    this.owed = undefined;
    owed?.controller.abort();
    owed?.reject(owed.controller.signal.reason);
    this.running?.controller.abort();
  }

  /** Cancels for good: later calls reject with an AbortError. */
  dispose(): void {
    this.isDisposed = true;
    this.cancel();
    this.endRest();
  }

  /** Resolves once the runs that have been asked for so far have ended, well or not. */
  async settled(): Promise<void> {
    await Promise.allSettled([this.running?.result, this.owed?.result]);
  }

  private request(skipsRest: boolean): Promise<T> {
    const request = (this.owed ??= new Request());
    request.skipsRest ||= skipsRest;
    if (this.isDisposed) this.cancel();
    else void this.runIfDue();
    return request.result;
  }

  private async runIfDue(): Promise<void> {
    const request = this.owed;
    if (!request || this.running || (this.restTimer !== undefined && !request.skipsRest)) return;
    this.endRest();
    this.owed = undefined;
    this.running = request;
    const startedAt = Date.now();
    try {
      request.resolve(await this.job(request.controller.signal));
    } catch (error) {
      request.reject(error);
    }
    this.running = undefined;
    this.startRest(Date.now() - startedAt);
    void this.runIfDue();
  }

  private startRest(workedMs: number): void {
    if (!this.rest || this.isDisposed) return;
    const { shortestMs, longestMs = Infinity } = this.rest;
    const restMs = Math.max(shortestMs, Math.min(longestMs, REST_PER_WORK * workedMs));
    this.restTimer = setTimeout(() => {
      this.endRest();
      void this.runIfDue();
    }, restMs);
    // In a browser a timer is a number, and keeps no process alive.
    if (typeof this.restTimer === "object") this.restTimer.unref();
  }

  private endRest(): void {
    clearTimeout(this.restTimer);
    this.restTimer = undefined;
  }
}
