// The test command that last passed in a session that had edited a file.
import path from "node:path";
import { checkRunsOf, type PlacedRun } from "../../../agents/shell/check-runs";
import { groupBy } from "../../../model/collections";
import { baseName, pathBelow } from "../../../model/paths";
import type { PassedTest } from "../../../model/why/brief";
import type { AccessRow } from "../../../store/accesses";
import type { DatedCall } from "../../../store/shell-calls";
import type { Context } from "../../context";
import { readEvents } from "../../read-back";

export type FoundTest = Omit<PassedTest, "session" | "eventId"> & { row: DatedCall };
type Run = Omit<PlacedRun, "folder"> & { row: DatedCall; folder: string };

/** Limits on work. A command from further back may no longer exist. */
const MOST = { sessions: 12, calls: 300 };

/** Whether a run can have tested the file. Its folder and `label` are from the checkout's root. */
function mayCover({ command, folder, isPartial }: Run, label: string): boolean {
  if (!isPartial) return folder === "" || label.startsWith(`${folder}/`);
  const { dir, name } = path.posix.parse(label);
  const partsOf = (text: string) => `-${text.toLowerCase().replace(/[._]/g, "-")}-`;
  return command.split(/[\s'"]+/).some((word) => {
    // As in Go, a folder stands for what is below it only with "/...".
    const isTree = word.endsWith("/...");
    const target = path.posix.join(folder, isTree ? word.slice(0, -"/...".length) : word, ".");
    if (isTree) return target === "." || label.startsWith(`${target}/`);
    return /[/.]/.test(word) && (target === (dir || ".") || partsOf(baseName(word)).includes(partsOf(name)));
  });
}

/** The session's runs of tests after its first edit, in that edit's checkout, that may cover the file. Oldest first. */
function runsAfter(context: Context, edit: AccessRow): Run[] {
  const { catalog, index, places } = context;
  const entry = catalog.at(edit.session);
  const root = entry && (places.recordedCheckoutOf(edit.path, entry.origin)?.root ?? entry.session.cwd);
  if (root === undefined || edit.time === undefined) return [];
  const labelOf = (recorded: string) => pathBelow(root, recorded) ?? pathBelow(root, places.realOf(recorded));
  const label = labelOf(edit.path);
  if (label === undefined) return [];
  const calls = index.shellCalls([edit.session], edit.time).slice(-MOST.calls);
  const events = readEvents(
    context,
    calls.map(({ event }) => event),
  );
  return calls
    .flatMap((row) => {
      const event = events.get(row.event);
      const runs = event?.kind === "tool" ? checkRunsOf(event, entry?.session.cwd) : [];
      return runs.flatMap((run) => {
        const folder = labelOf(run.folder);
        return run.kind === "test" && folder !== undefined ? { ...run, folder, row } : [];
      });
    })
    .filter((run) => mayCover(run, label));
}

/** `edits` are in time order. */
export function lastPassedTest(context: Context, edits: readonly AccessRow[]): FoundTest | undefined {
  const newestFirst = [...groupBy(edits.toReversed(), ({ session }) => session).values()].slice(0, MOST.sessions);
  const runs: Run[] = [];
  let passed: Run | undefined;
  for (const own of newestFirst) {
    const ended = Date.parse(context.catalog.at(own[0].session)?.session.modifiedTime ?? "");
    if (passed && ended < passed.row.time) continue;
    runs.push(...runsAfter(context, own.at(-1) ?? own[0]));
    passed = runs.sort((a, b) => a.row.time - b.row.time).findLast(({ outcome }) => outcome === "passed");
  }
  if (!passed) return undefined;
  const lastEdit = edits.at(-1)?.time ?? 0;
  // Of the runs on the file as it was left, a whole one says more.
  const whole = runs.findLast((run) => run.outcome === "passed" && !run.isPartial && run.row.time > lastEdit);
  const { command, folder, row, isPartial = false } = whole ?? passed;
  const again = runs.findLast((run) => run.command === command && run.folder === folder);
  return {
    row,
    command,
    folder: folder || undefined,
    timestamp: new Date(row.time).toISOString(),
    isStale: lastEdit > row.time,
    isPartial,
    failedLater: again?.outcome === "failed" || again?.outputShowsFailure === true,
  };
}
