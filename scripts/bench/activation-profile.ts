// What a CPU profile of the extension host says of Backstory. A sample is its own if any frame of the stack is, so the
// time that VS Code's API or a blocking system call takes on its behalf counts.
import type { Profiler } from "node:inspector";

type Owner = "load" | "activate" | "later" | undefined;

/** The outermost frame of Backstory's tells the phase. The probe gives loading a frame. */
function ownerOf({ functionName, url }: Profiler.ProfileNode["callFrame"]): Owner {
  if (functionName === "loadBackstory") return "load";
  if (!/backstory-sessions.*\/dist\//.test(url)) return undefined;
  return functionName === "activate" ? "activate" : "later";
}

/** Milliseconds of wall time. `longest` is the longest run of samples with no other code between them. */
export function timeOnThread({ nodes, samples = [], timeDeltas = [] }: Profiler.Profile) {
  const byId = new Map(nodes.map((node) => [node.id, node]));
  const owners = new Map<number, Owner>();
  const visit = (id: number, outer: Owner) => {
    const { callFrame, children = [] } = byId.get(id);
    owners.set(id, outer ?? ownerOf(callFrame));
    for (const child of children) visit(child, owners.get(id));
  };
  visit(nodes[0].id, undefined);

  const times = { load: 0, activate: 0, later: 0, longest: 0 };
  let owner: Owner;
  let run = 0;
  for (const [i, id] of samples.entries()) {
    // A collection has no stack, and is charged to the code that it interrupted.
    if (byId.get(id).callFrame.functionName !== "(garbage collector)") owner = owners.get(id);
    const time = (timeDeltas[i + 1] ?? 0) / 1000;
    run = owner ? run + time : 0;
    if (owner) times[owner] += time;
    times.longest = Math.max(times.longest, run);
  }
  return times;
}
