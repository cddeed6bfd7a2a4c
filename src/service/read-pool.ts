import os from "node:os";
import path from "node:path";
import { setImmediate } from "node:timers/promises";
import { Worker } from "node:worker_threads";
import { type Job, type JobResult, runJob } from "./read-job";

export interface ReadPool {
  run(job: Job): Promise<JobResult>;
  close(): Promise<void>;
}

/** Less than this is read faster than a worker starts. */
const WORTH_A_WORKER_BYTES = 16 * 1024 * 1024;
/** One thread writes the index, and more readers than this would only wait for it. */
const MOST_WORKERS = 2;

class ReadWorker {
  readonly waiting: { resolve(result: JobResult): void; reject(error: unknown): void }[] = [];
  readonly thread = new Worker(path.join(__dirname, "read-worker.js"), {
    resourceLimits: { maxYoungGenerationSizeMb: 24 },
  });

  constructor() {
    this.thread.on("message", (result: JobResult) => this.waiting.shift()?.resolve(result));
    this.thread.on("error", (error) => {
      for (const job of this.waiting.splice(0)) job.reject(error);
    });
  }

  run(job: Job): Promise<JobResult> {
    return new Promise((resolve, reject) => {
      this.waiting.push({ resolve, reject });
      this.thread.postMessage(job);
    });
  }
}

function inThisThread(): ReadPool {
  let last: Promise<unknown> = Promise.resolve();
  return {
    run(job) {
      // Each job waits for its own turn of the event loop, so that questions are answered in between.
      const result = last.then(() => setImmediate()).then(() => runJob(job));
      last = result;
      return result;
    },
    close: () => Promise.resolve(),
  };
}

export function openReadPool(bytes: number): ReadPool {
  if (bytes < WORTH_A_WORKER_BYTES) return inThisThread();
  const count = Math.max(1, Math.min(MOST_WORKERS, os.availableParallelism() - 1));
  const workers = Array.from({ length: count }, () => new ReadWorker());
  return {
    run: (job) =>
      workers.reduce((idlest, next) => (next.waiting.length < idlest.waiting.length ? next : idlest)).run(job),
    close: async () => {
      await Promise.all(workers.map(({ thread }) => thread.terminate()));
    },
  };
}
