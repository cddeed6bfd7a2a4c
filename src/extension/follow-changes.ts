import { type Change, mergeChanges, type Subject } from "../model/change";
import { isCancellation } from "../model/errors";
import { Throttler } from "../model/throttler";
import type { App } from "./app";

/** "everything" for a view that any change concerns, and undefined for one that none does. */
export type Shown = Subject | "everything" | undefined;

/**
 * Calls `update` after each change that concerns what a view shows. An answer that is on its way may show other things
 * than the last did, so `shown` should wait for it.
 */
export function followChanges(
  app: Pick<App, "service" | "log" | "onDidChange">,
  shown: () => Shown | Promise<Shown>,
  update: () => unknown,
): { dispose(): void } {
  let unchecked: Change | undefined;

  async function isConcerned(signal: AbortSignal): Promise<boolean> {
    const subject = await shown();
    signal.throwIfAborted();
    const change = unchecked;
    unchecked = undefined;
    if (change === undefined || subject === undefined) return false;
    if (subject === "everything") return true;
    return app.service.withSignal(signal).concerns(change, subject);
  }

  const checks = new Throttler(async (signal) => {
    const mustUpdate = await isConcerned(signal).catch((error: unknown) => {
      if (!isCancellation(error)) app.log.error("Could not tell what a change concerns", error);
      return true;
    });
    if (mustUpdate && !signal.aborted) update();
  });

  const listener = app.onDidChange((change) => {
    if (change === "everything") {
      unchecked = undefined;
      checks.cancel();
      update();
    } else {
      unchecked = mergeChanges(unchecked, change);
      void checks.now();
    }
  });
  return {
    dispose() {
      listener.dispose();
      checks.dispose();
    },
  };
}
