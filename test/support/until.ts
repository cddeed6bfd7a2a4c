import { setTimeout } from "node:timers/promises";

/** Waits for a state that nothing announces. */
export async function until(holds: () => unknown, timeoutMs = 15_000) {
  const end = performance.now() + timeoutMs;
  while (!(await holds())) {
    if (performance.now() > end) throw new Error(`Never came true: ${holds.toString()}`);
    await setTimeout(20);
  }
}
