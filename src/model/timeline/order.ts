// The order in which a session is read: its conversation, with each subagent's work under the call that started it.
import type { Outcome, SessionEvent, ToolKind } from "../events";

/** What the index knows of an event that a session shows. */
export interface Moment {
  /** In the index. */
  row: number;
  key: number;
  source: number;
  kind: SessionEvent["kind"];
  time?: number;
  subagent?: string;
  spawned?: string;
  name?: string;
  toolKind?: ToolKind;
  outcome?: Outcome;
  durationMs?: number;
  approves?: string;
  inherited: boolean;
  /** The event wrote a file, or tried to. */
  writes: boolean;
}

/** An event, a call with its subagent's work, or the work of a subagent whose call is not recorded. */
export interface Branch {
  moment?: Moment;
  children?: Branch[];
}

/** Merges the files by time. Within a file its own order holds, whatever its clock says. */
export function inTimeOrder(moments: readonly Moment[]): Moment[] {
  const clocks = new Map<string, number>();
  const timed = moments.map((moment) => {
    const thread = `${String(moment.source)}/${moment.subagent ?? ""}`;
    const time = Math.max(clocks.get(thread) ?? 0, moment.time ?? clocks.get(`${String(moment.source)}/`) ?? 0);
    clocks.set(thread, time);
    return { moment, time };
  });
  return timed.sort((a, b) => a.time - b.time).map(({ moment }) => moment);
}

interface Home {
  children: Branch[];
  parent?: Home;
  /** What stands for it in the conversation until a call claims it. */
  stray?: Branch;
}

function isWithin(inner: Home | undefined, outer: Home): boolean {
  while (inner && inner !== outer) inner = inner.parent;
  return inner !== undefined;
}

/** Takes them file by file, the main conversation's first. */
export function branchesOf(moments: readonly Moment[]): Branch[] {
  const top: Home = { children: [] };
  const homes = new Map<string, Home>();
  const claimed = new Set<Branch>();

  function homeOf(subagent: string | undefined): Home {
    let home = subagent === undefined ? top : homes.get(subagent);
    if (home) return home;
    const stray = { children: [] };
    top.children.push(stray);
    homes.set(subagent ?? "", (home = { children: stray.children, stray }));
    return home;
  }

  for (const moment of inTimeOrder(moments)) {
    const parent = homeOf(moment.subagent);
    const branch: Branch = { moment };
    parent.children.push(branch);
    if (moment.spawned === undefined) continue;
    const known = homes.get(moment.spawned);
    if (known && isWithin(parent, known)) continue;
    // Some agents date a call by its end, after its subagent's work. A subagent that is called again starts a new list.
    if (known?.stray) claimed.add(known.stray);
    const home = known?.stray ? Object.assign(known, { parent, stray: undefined }) : { children: [], parent };
    homes.set(moment.spawned, home);
    branch.children = home.children;
  }
  return top.children.filter((branch) => !claimed.has(branch));
}

export function inReadingOrder(branches: readonly Branch[], into: Moment[] = []): Moment[] {
  for (const { moment, children } of branches) {
    if (moment) into.push(moment);
    if (children) inReadingOrder(children, into);
  }
  return into;
}
