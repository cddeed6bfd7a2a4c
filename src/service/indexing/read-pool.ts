import os from "node:os";
import path from "node:path";
import { setImmediate } from "node:timers/promises";
import { Worker } from "node:worker_threads";
import type { IndexProgress } from "../../model/answers";
import { type PackedResult, unpack } from "./packed-result";
import { type Access, type Job, type JobResult, runJob } from "./read-job";

export interface ReadPool {
  run(job: Job): Promise<JobResult>;
  close(): Promise<void>;
}

/** Less than this is read faster than a worker starts. */
const WORTH_A_WORKER_BYTES = 16 * 1024 * 1024;
/** Files smaller than this take far longer to index than to parse, so a worker would add only its memory. */
const WORTH_A_WORKER_BYTES_PER_FILE = 8 * 1024;
/** One thread writes the index, and more readers than this would only wait for it. */
const MOST_WORKERS = 2;

/** A thread that reads transcripts, to index them or to search them for secrets. It answers in order. */
export class ReadWorker<Given, Result> {
  readonly waiting: { resolve(result: Result): void; reject(error: unknown): void }[] = [];
  private readonly thread: Worker;
  private last?: Promise<Result>;
  private failure?: Error;

  constructor(task: "index" | "search") {
    const options = { workerData: task, resourceLimits: { maxYoungGenerationSizeMb: 48 } };
    this.thread = new Worker(path.join(__dirname, "read-worker.js"), options);
    this.thread.on("message", (result: Result) => this.waiting.shift()?.resolve(result));
    this.thread.on("error", (error) => {
      this.failure = error;
      for (const job of this.waiting.splice(0)) job.reject(error);
    });
  }

  run(job: Given): Promise<Result> {
    return (this.last = new Promise((resolve, reject) => {
      if (this.failure) throw this.failure;
      this.waiting.push({ resolve, reject });
      this.thread.postMessage(job);
    }));
  }

  /** Only once it is idle: ending a thread that is inside the bundled SQLite driver aborts the process. */
  async close(): Promise<void> {
    await Promise.allSettled([this.last]);
    await this.thread.terminate();
  }
}

function inThisThread(access: Access | undefined): ReadPool {
  let last: Promise<unknown> = Promise.resolve();
  const closing = new AbortController();
  return {
    run(job) {
      // Each job waits for its own turn of the event loop, so that questions are answered in between.
      const result = last
        .then(() => setImmediate(undefined, { signal: closing.signal }))
        .then(() => runJob(job, access));
      last = result;
      return result;
    },
    close() {
      closing.abort();
      return Promise.resolve();
    },
  };
}

/** A worker can open only this machine's files, so those of another origin are read in this thread. */
export function openReadPool({ totalBytes, totalFiles }: IndexProgress, access?: Access): ReadPool {
  const leastBytes = Math.max(WORTH_A_WORKER_BYTES, totalFiles * WORTH_A_WORKER_BYTES_PER_FILE);
  if (access || totalBytes < leastBytes) return inThisThread(access);
  const count = Math.max(1, Math.min(MOST_WORKERS, os.availableParallelism() - 1));
  const workers = Array.from({ length: count }, () => new ReadWorker<Job, PackedResult>("index"));
  return {
    run: (job) =>
      workers
        .reduce((idlest, next) => (next.waiting.length < idlest.waiting.length ? next : idlest))
        .run(job)
        .then(unpack),
    close: async () => {
      await Promise.all(workers.map((worker) => worker.close()));
    },
  };
}
