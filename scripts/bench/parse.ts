import fs from "node:fs";
import path from "node:path";
import { put, scratch } from "../../test/support/scratch";
import { atMostTimes, fastest, library, megabytes, ms, parseEveryLine, type Suite } from "./measure";

/** Records as small as they come, so that the reader's own work for each one shows. */
function generate(calls: number) {
  const start = Date.parse("2026-10-01T09:00:00Z");
  const line = (type: string, step: number, content: unknown) =>
    `${JSON.stringify({ type, timestamp: new Date(start + step * 500).toISOString(), message: { role: type, content } })}\n`;
  const lines = [line("user", 0, "Tidy the modules")];
  for (let i = 1; i <= calls; i++) {
    const id = `toolu_${String(i).padStart(24, "0")}`;
    const file_path = `/home/dev/app/src/module-${i % 200}.ts`;
    const [name, input] = [
      ["Read", { file_path }],
      ["Edit", { file_path, old_string: "a", new_string: "b" }],
      ["Bash", { command: "npm test" }],
    ][i % 3];
    lines.push(line("assistant", 2 * i, [{ type: "tool_use", id, name, input }]));
    lines.push(
      line("user", 2 * i + 1, [
        { type: "tool_result", tool_use_id: id, content: "The step went through as it should." },
      ]),
    );
  }
  return put(path.join(scratch(), "session.jsonl"), lines.join(""));
}

export const parseSuite: Suite = async function* () {
  const perCall = [];
  for (const calls of [5000, 25_000]) {
    const file = generate(calls);
    const [time, baseline] = await fastest(
      25,
      () => library.parseTranscript(file),
      () => parseEveryLine(file),
    );
    yield atMostTimes(`parse ${calls} calls, ${megabytes(fs.statSync(file).size)}`, time, "JSON.parse", baseline, 2);
    perCall.push(time / calls);
  }
  const growth = perCall[1] / perCall[0];
  yield {
    work: "time per call at 5× the size",
    measured: `${growth.toFixed(2)}×`,
    target: "linear: at most 1.5×",
    holds: growth <= 1.5,
  };

  const transcript = await library.parseTranscript(generate(1000));
  const [time] = await fastest(50, () => library.extractFileAccesses(transcript));
  yield { work: "accesses of a session of 1,000 calls", measured: ms(time), target: "under 1 ms", holds: time < 1 };
};
