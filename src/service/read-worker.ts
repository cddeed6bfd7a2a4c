import { parentPort } from "node:worker_threads";
import { type Job, runJob } from "./read-job";

parentPort?.on("message", (job: Job) => {
  parentPort?.postMessage(runJob(job));
});
