// Which thread a file holds, and which of its turns are its own.
import { withoutCredentials } from "../../model/remotes";
import { count, filled, type Json, object } from "../json";
import { endTurn } from "./call-records";
import { folderOf } from "./calls";
import { type Reading, restOn, textEvent } from "./state";

const spawnOf = (header: Json) => object(object(object(header.source).subagent).thread_spawn);

/** A subagent that Codex starts itself, such as a reviewer, may name only the session that it serves. */
export function parentOf(header: Json): string | undefined {
  const served = object(header.source).subagent && header.session_id !== header.id ? header.session_id : undefined;
  return filled(header.parent_thread_id ?? spawnOf(header).parent_thread_id ?? served);
}

/** When a thread or a turn began, if its id is a UUID of version 7. */
export function timeOfId(id: string | undefined): number | undefined {
  const [, high, low] = /^([\da-f]{8})-([\da-f]{4})-7/i.exec(id ?? "") ?? [];
  return high && low ? parseInt(high + low, 16) : undefined;
}

function readOwnHeader(header: Json, thread: string, reading: Reading): void {
  const { state, out } = reading;
  const { meta } = out;
  const parent = parentOf(header);
  const root = filled(header.session_id);
  const git = object(header.git);
  state.thread = meta.sessionId = thread;
  if (parent) {
    state.subagent = thread;
    state.ownFrom = count(header.subagent_history_start_ordinal);
    meta.isSubagent = true;
    meta.sessionId = root && root !== thread ? root : parent;
    state.isNested = meta.sessionId === parent && root !== parent && spawnOf(header).depth !== 1;
  } else meta.parentId = filled(header.forked_from_id);
  state.isDerived = Boolean(header.forked_from_id ?? header.history_base);
  state.inheritsTotal = state.isDerived || parent !== undefined;
  state.cwd = meta.cwd = folderOf(header.cwd, undefined);
  state.model = filled(header.model);
  const remote = filled(git.repository_url);
  meta.remote = remote && withoutCredentials(remote);
  meta.branch = filled(git.branch);
  meta.commit = filled(git.commit_hash);
  const began = out.time(header.timestamp) ?? reading.timestamp;
  state.began = timeOfId(thread) ?? (began === undefined ? undefined : Date.parse(began));
  restOn("header", state, out);
  if (state.isRevert)
    out.add({
      ...textEvent("rewind", "Went back to an earlier turn", reading),
      id: `${thread}@${reading.timestamp ?? ""}`,
    });
}

/** The first header is the file's own. Another thread's begins a copy of that thread's history. */
export function readHeader(header: Json, reading: Reading): void {
  const { state, out } = reading;
  const thread = filled(header.id) ?? out.meta.sessionId ?? "";
  if (thread === state.thread) return;
  if (state.thread === undefined) readOwnHeader(header, thread, reading);
  else {
    state.isDerived = true;
    if (state.subagent) state.inCopy = true;
    else out.meta.parentId ??= thread;
  }
  state.scope = thread;
  restOn("scope", state, out);
}

/** A turn that began before its thread did is a copy. Where nothing tells, it is left to the events' identities. */
export function readTurnStart(turn: Json, reading: Reading): void {
  const { state, out } = reading;
  const id = filled(turn.turn_id);
  // `started_at` is in whole seconds, and only the record that opens a turn has it.
  const beganBy = timeOfId(id) ?? (count(turn.started_at) ?? Infinity) * 1000 + 999;
  if (id !== state.scope || beganBy < Infinity) state.inCopy = state.isDerived && beganBy < (state.began ?? 0);
  if (!id) return;
  if (id !== state.scope) endTurn(reading);
  state.scope = id;
  restOn("scope", state, out);
}

export function readTurnContext(turn: Json, reading: Reading): void {
  const { state, out } = reading;
  readTurnStart(turn, reading);
  state.model = filled(turn.model) ?? state.model;
  if (state.model && !out.meta.models?.includes(state.model)) (out.meta.models ??= []).push(state.model);
  if (!filled(turn.cwd)) return;
  state.cwd = folderOf(turn.cwd, undefined);
  out.meta.cwd ??= state.cwd;
  restOn("folder", state, out);
}
