// Works out the files that shell commands used, from their text. Nothing is run, and the disk is not asked.
import type { FileTouch, Outcome, ToolCall } from "../../model/events";
import { pathKey } from "../../model/paths";
import { Evidence, type Fate } from "./evidence";
import { SCRIPT_LIMITS, walkScript } from "./script";
import type { ScriptState } from "./shell";

/** Spares most scripts the parser, such as `npm test 2>&1 | tail -20`. */
const MAY_ACCESS =
  />(?!&\d|>? ?\/dev\/)|(?<!<)<(?![<(])|\b(?:cat|nl|g?sed|tee|cp|mv|rm|[ef]?grep|rg|apply_?patch|(?:head|tail)(?! -(?:n )?\d+$))\b/;

type Script = NonNullable<ToolCall["scripts"]>[number];

const mayAccess = ({ text }: Script) => MAY_ACCESS.test(text);

function touchesOf({ text, cwd }: Script, call: ToolCall): FileTouch[] {
  const evidence = new Evidence(call.output);
  const run: ScriptState = {
    evidence,
    touches: [],
    madeFolders: new Set(),
    functions: new Set(),
    mayFailEarly: false,
    stepsLeft: SCRIPT_LIMITS.steps,
  };
  const failed = call.outcome === "failed";
  const fate: Fate = failed ? "failed" : "passed";
  try {
    walkScript(text, { run, folder: cwd, passed: !failed, depth: 0 }, fate);
  } catch {
    // Whatever the parser cannot take costs only this script.
    return [];
  }
  if (run.touches.length === 0) return [];
  const settle = (outcome: Outcome): Outcome => {
    if (!failed) return call.outcome === "ok" ? outcome : call.outcome;
    if (run.mayFailEarly || call.scripts?.length !== 1) return "unknown";
    return outcome === "ok" && !ranToItsEnd ? "unknown" : outcome;
  };
  const ranToItsEnd = failed && evidence.showsExit && !evidence.isDerailed;
  return run.touches.map(({ outcome, ...touch }) => {
    const settled = settle(outcome);
    return settled === call.outcome ? touch : { ...touch, outcome: settled };
  });
}

const accessKey = ({ operation, path }: FileTouch) => `${operation} ${pathKey(path)}`;

/** A copy of the call with the accesses of its scripts added, or the call itself if there are none. */
export function withShellAccesses(call: ToolCall): ToolCall {
  if (!call.scripts?.some(mayAccess)) return call;
  const known = new Set(call.files.map(accessKey));
  const files = [...call.files];
  for (const touch of call.scripts.flatMap((script) => touchesOf(script, call))) {
    const key = accessKey(touch);
    if (known.has(key)) continue;
    // Each write is a change of its own, but a second read says nothing new.
    if (touch.operation === "read") known.add(key);
    files.push(touch);
  }
  return files.length > call.files.length ? { ...call, files } : call;
}
