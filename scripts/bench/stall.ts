import { monitorEventLoopDelay } from "node:perf_hooks";
import { ServiceClient } from "../../src/service/process/service-client";
import { hostIn } from "../../test/support/host";
import { isolatedEnvironment } from "../lib/environment.mjs";
import { ms, newStore, realCorpus, type Suite } from "./measure";

/** The extension's own ServiceClient in plain Node, asking for a page of sessions at every change as the view does. */
export const stallSuite: Suite = async function* () {
  const [{ home, root }, store] = [realCorpus(), newStore()];
  const asked: Promise<unknown>[] = [];
  const client = new ServiceClient({
    hostPath: hostIn(isolatedEnvironment(home, store)),
    serviceOptions: () => ({ store, workspace: [root], background: true, watch: true }),
    onWarning: console.error,
    onChange: () => void asked.push(client.service.listSessions({ workspace: [root], limit: 201 })),
    onProgress: () => undefined,
    onRestart: () => undefined,
    onStderr: () => undefined,
  });
  const delay = monitorEventLoopDelay({ resolution: 1 });
  delay.enable();
  // It measures from its first tick, and starting the process counts too.
  await new Promise((resolve) => setTimeout(resolve, 20));
  try {
    const { files } = await client.service.refresh();
    await Promise.all(asked);
    const stall = delay.max / 1e6;
    yield {
      work: `longest stall of the asking thread during a cold index of ${files} transcripts`,
      measured: ms(stall),
      target: "under 50 ms",
      holds: stall < 50,
    };
  } finally {
    delay.disable();
    await client.close();
  }
};
