import type { ToolCall } from "../../model/events";

export type Script = NonNullable<ToolCall["scripts"]>[number];

/** The call as evidence about one of its scripts: if that has a result of its own, as if it had run alone. */
export const callFor = (script: Script, call: ToolCall): ToolCall =>
  script.result ? { ...call, ...script.result, scripts: [script] } : call;
