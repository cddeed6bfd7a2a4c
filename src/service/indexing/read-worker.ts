import { parentPort } from "node:worker_threads";
import { pack } from "./packed-result";
import { type Job, runJob } from "./read-job";

parentPort?.on("message", (job: Job) => {
  const packed = pack(runJob(job));
  parentPort?.postMessage(packed, [packed.texts]);
});
