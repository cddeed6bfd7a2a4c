import { parentPort, workerData } from "node:worker_threads";
import type { SearchJob } from "../secrets/search-job";
import { pack } from "./packed-result";
import { type Job, runJob } from "./read-job";

if (workerData === "search") {
  // Jobs wait in the port until it has a listener.
  void import("../secrets/search-job").then(({ searcher }) => {
    const search = searcher();
    parentPort?.on("message", (job: SearchJob) => parentPort?.postMessage(search(job)));
  });
} else {
  parentPort?.on("message", (job: Job) => {
    const packed = pack(runJob(job));
    parentPort?.postMessage(packed, [packed.texts]);
  });
}
