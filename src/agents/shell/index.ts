// Works out the files that shell commands used, from their text. Nothing is run, and the disk is not asked.
import type { FileTouch, Outcome, ToolCall, Worktree } from "../../model/events";
import { pathKey } from "../../model/paths";
import { Evidence, type Fate } from "./evidence";
import { SCRIPT_LIMITS, walkScript } from "./script";
import type { ScriptState } from "./shell";

/** Spares most scripts the parser, such as `npm test 2>&1 | tail -20`. */
const MAY_ACCESS =
  />(?!&\d|>? ?\/dev\/)|(?<!<)<(?![<(])|\b(?:cat|nl|g?sed|tee|cp|mv|rm|[ef]?grep|rg|apply_?patch|worktree|(?:head|tail)(?! -(?:n )?\d+$))\b/;

type Script = NonNullable<ToolCall["scripts"]>[number];

const mayAccess = ({ text }: Script) => MAY_ACCESS.test(text);

function effectsOf({ text, cwd }: Script, call: ToolCall): { touches: FileTouch[]; worktrees: Worktree[] } {
  const evidence = new Evidence(call.output);
  const run: ScriptState = {
    evidence,
    touches: [],
    worktrees: [],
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
    return { touches: [], worktrees: [] };
  }
  const settle = (outcome: Outcome): Outcome => {
    if (!failed) return call.outcome === "ok" ? outcome : call.outcome;
    if (run.mayFailEarly || call.scripts?.length !== 1) return "unknown";
    return outcome === "ok" && !ranToItsEnd ? "unknown" : outcome;
  };
  const ranToItsEnd = failed && evidence.showsExit && !evidence.isDerailed;
  const touches = run.touches.map(({ outcome, ...touch }) => {
    const settled = settle(outcome);
    return settled === call.outcome ? touch : { ...touch, outcome: settled };
  });
  return { touches, worktrees: call.outcome === "rejected" ? [] : run.worktrees };
}

const accessKey = ({ operation, path }: FileTouch) => `${operation} ${pathKey(path)}`;

/** A copy of the call with the accesses and worktrees of its scripts added, or the call itself if there are none. */
export function withShellAccesses(call: ToolCall): ToolCall {
  if (!call.scripts?.some(mayAccess)) return call;
  const known = new Set(call.files.map(accessKey));
  const files = [...call.files];
  const effects = call.scripts.map((script) => effectsOf(script, call));
  for (const touch of effects.flatMap(({ touches }) => touches)) {
    const key = accessKey(touch);
    if (known.has(key)) continue;
    // Each write is a change of its own, but a second read says nothing new.
    if (touch.operation === "read") known.add(key);
    files.push(touch);
  }
  const worktrees = effects.flatMap((effect) => effect.worktrees);
  if (worktrees.length > 0) return { ...call, files, worktrees };
  return files.length > call.files.length ? { ...call, files } : call;
}
