/**
 * Returns a function that asks anew. One question runs at a time, so quick typing queues no work, and an answer that
 * another call has overtaken is dropped. The promise settles once the latest answer is shown.
 */
export function latestOnly<Answer>(ask: () => Promise<Answer>, show: (answer: Answer) => void): () => Promise<void> {
  let calls = 0;
  let running: Promise<void> | undefined;

  async function run(): Promise<void> {
    for (;;) {
      const call = calls;
      const [outcome] = await Promise.allSettled([ask()]);
      if (call !== calls) continue;
      running = undefined;
      if (outcome.status === "rejected") throw outcome.reason;
      show(outcome.value);
      return;
    }
  }

  return () => {
    calls++;
    return (running ??= run());
  };
}
