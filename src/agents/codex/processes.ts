// A command that outlasts its call goes on through `write_stdin`, whose output is the command's, down to its exit code.
import type { ToolCall } from "../../model/events";
import { object, scalar } from "../json";
import type { Result } from "./output";
import type { Reading, State } from "./state";

export const STDIN_TOOL = "write_stdin";

function processOf({ name, input }: Readonly<ToolCall>, { processes }: State) {
  const id = String(scalar(object(input).session_id));
  return name === STDIN_TOOL ? processes?.find((process) => process.id === id) : undefined;
}

export function noteProcess(id: string, callId: string, { state, out }: Reading): void {
  const others = state.processes?.filter((process) => process.id !== id) ?? [];
  state.processes = [...others, { id, callId, span: [out.offset, out.length] }];
}

/** Opens any call. One that goes on with a command cannot be read back without it, nor the command without the call. */
export function openCall(callId: string, call: ToolCall, { state, out }: Reading): void {
  const process = processOf(call, state);
  const { basis } = out;
  if (process) {
    out.amendCall(process.callId);
    out.basis = [...basis, ...process.span];
  }
  out.openCall(callId, call);
  out.basis = basis;
}

/** Gives a command what this call saw of it, and says whether there was one. A failure is then the command's alone. */
export function passToCommand(call: ToolCall, { text, outcome, isOfCommand }: Result, { state, out }: Reading) {
  const process = isOfCommand ? processOf(call, state) : undefined;
  const command = process && out.amendCall(process.callId);
  // An item may have told its end already, with all its output.
  if (command?.outcome === "unknown") Object.assign(command, { outcome, output: (command.output ?? "") + text });
  return process !== undefined;
}
