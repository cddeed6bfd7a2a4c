// Items and end events tell what a call really did: the commands that ran, and the patches as they were applied.
import { groupBy } from "../../model/collections";
import type { FileTouch, ToolCall } from "../../model/events";
import { joinPath, pathKey } from "../../model/paths";
import { describeEdit, readOf } from "../calls/described";
import { moveTouches, unifiedHunks } from "../calls/patch";
import { count, filled, type Json, list, object, objects, scalar, string } from "../json";
import { callIdOf, newCall, SCRIPT_TOOL, wentWrong } from "./call-records";
import { combined, describeCommand, folderOf } from "./calls";
import { outcomeOfItem } from "./output";
import type { Reading } from "./state";

/** The call that an item belongs to. An item made in a script names none, so it goes to the one that spells it out. */
function hostOf(item: Json, spellsOut: (call: Readonly<ToolCall>) => boolean, reading: Reading): ToolCall | undefined {
  const { state, out } = reading;
  const direct = out.amendCall(callIdOf(item) ?? "");
  if (direct) return direct;
  const running = state.running.flatMap((callId) => {
    const call = out.peekCall(callId);
    return call ? { callId, call } : [];
  });
  const scripts = running.filter(({ call }) => call.name === SCRIPT_TOOL);
  const host =
    running.find(({ call }) => spellsOut(call)) ?? scripts.find(({ call }) => call.unanswered) ?? scripts.at(-1);
  return host && out.amendCall(host.callId);
}

function settle(call: ToolCall, item: Json): void {
  const outcome = outcomeOfItem(item);
  // One part's success says nothing of a script that has not returned.
  const isPart = call.name === SCRIPT_TOOL && call.unanswered !== undefined;
  if (wentWrong(outcome) || (call.outcome === "unknown" && !isPart)) call.outcome = outcome;
  const secs = count(object(item.duration).secs);
  const nanos = count(object(item.duration).nanos);
  const spanMs = Number(scalar(item.completed_at_ms)) - Number(scalar(item.started_at_ms));
  if (call.name === SCRIPT_TOOL) return;
  if (secs !== undefined) call.durationMs = Math.round(secs * 1000 + (nanos ?? 0) / 1e6);
  else if (spanMs > 0) call.durationMs ??= count(spanMs);
}

/** Codex's own reading of a command, for shells that are not parsed here. Another part may have changed the folder. */
function parsedReads(item: Json, cwd: string | undefined): FileTouch[] {
  const parts = objects(item.parsed_cmd);
  if (!parts.every(({ type }) => type === "read")) return [];
  const paths = parts.flatMap(({ path }) => filled(path) ?? []).filter((path) => !/[$*?%]|^~/.test(path));
  return paths.flatMap((path) => readOf(path, cwd)).map((touch) => ({ ...touch, inferred: true }));
}

export function readCommandEnd(item: Json, reading: Reading): void {
  if (item.source === "user_shell" || item.source === "unified_exec_interaction") return;
  const cwd = folderOf(item.cwd, reading.state.cwd);
  const ran = describeCommand(item.command, cwd);
  const spellsOut = ({ scripts, target }: Readonly<ToolCall>) =>
    target === ran.target || (scripts?.some(({ text }) => text === ran.target) ?? false);
  const call = hostOf(item, spellsOut, reading);
  if (!call) return;
  if (call.name === SCRIPT_TOOL) {
    const [script] = ran.scripts ?? [];
    const isKnown = call.scripts?.some(
      (known) => known.text === script?.text && pathKey(known.cwd ?? "") === pathKey(script.cwd ?? ""),
    );
    if (!isKnown) Object.assign(call, combined([call, ran]));
  } else if (call.unanswered === undefined) call.output = string(item.aggregated_output) ?? call.output;
  if (!ran.scripts) call.files = [...call.files, ...parsedReads(item, cwd)];
  settle(call, item);
}

function touchesOf(path: string, change: Json, cwd: string | undefined): FileTouch[] {
  const content = string(change.content);
  if (change.type === "add") return [{ path, operation: "write", change: { kind: "create", after: content } }];
  if (change.type === "delete") return [{ path, operation: "write", change: { kind: "delete", before: content } }];
  const hunks = unifiedHunks(string(change.unified_diff) ?? "");
  const movedTo = joinPath(cwd, filled(change.move_path) ?? path);
  if (movedTo !== path) return moveTouches(path, movedTo, { hunks });
  return [{ path, operation: "write", change: { kind: "update", hunks } }];
}

/** A patch may have several sections for one file, of which Codex records only the last. The others stay as proposed. */
function withEarlierSections(recorded: readonly FileTouch[], proposed: readonly FileTouch[]): FileTouch[] {
  const sections = groupBy(proposed, ({ path }) => pathKey(path));
  return recorded.flatMap((touch) => {
    const own = sections.get(pathKey(touch.path)) ?? [];
    if (own.length < 2 || ![touch, ...own].every(({ change }) => change?.kind === "update")) return touch;
    const hunks = [...own.slice(0, -1), touch].flatMap(({ change }) => change?.hunks ?? []);
    return { ...touch, change: { kind: "update", hunks } };
  });
}

/** What a patch did, with line numbers. It takes the place of what the call proposed. */
export function readPatchEnd(item: Json, reading: Reading): void {
  const { state, out } = reading;
  const outcome = outcomeOfItem(item);
  const recorded = Object.entries(object(item.changes))
    .flatMap(([path, change]) => touchesOf(joinPath(state.cwd, path), object(change), state.cwd))
    .map((touch): FileTouch => ({ ...touch, outcome }));
  const paths = new Set(recorded.map(({ path }) => pathKey(path)));
  const isProposal = ({ outcome: own, change }: FileTouch) => own === undefined && change !== undefined;
  const call = hostOf(item, ({ files }) => files.some((f) => isProposal(f) && paths.has(pathKey(f.path))), reading);
  if (call) {
    const isWhole = call.name !== SCRIPT_TOOL && recorded.length > 0;
    const made = isWhole ? withEarlierSections(recorded, call.files.filter(isProposal)) : recorded;
    const left = isWhole ? [] : call.files.filter((touch) => !(isProposal(touch) && paths.delete(pathKey(touch.path))));
    call.files = [...left.filter((touch) => !isProposal(touch)), ...made, ...left.filter(isProposal)];
    if (call.name === SCRIPT_TOOL && call.toolKind !== "edit") Object.assign(call, describeEdit(call.files));
    settle(call, item);
    return;
  }
  const callId = callIdOf(item) ?? `#${String(reading.position)}`;
  if (out.sawEarlier("call_id", callId)) return;
  out.add({ ...newCall(callId, "apply_patch", item.changes, describeEdit(recorded), reading), outcome });
}

export function readMcpEnd(item: Json, reading: Reading): void {
  const call = reading.out.amendCall(callIdOf(item) ?? "");
  if (call) settle(call, item);
}

export function readSpawn(item: Json, { out }: Reading): void {
  const callId = callIdOf(item) ?? filled(item.event_id) ?? "";
  const call = out.peekCall(callId)?.toolKind === "subagent" ? out.amendCall(callId) : undefined;
  if (call) call.spawned ??= filled(item.agent_thread_id ?? item.new_thread_id ?? list(item.receiver_thread_ids)[0]);
}
