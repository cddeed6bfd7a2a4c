// What is forgotten on one machine is forgotten on all, and its files leave every machine's subfolder.
import { string } from "../../agents/json";
import { messageOf } from "../../model/errors";
import type { Exclusions } from "../../store/exclusions";
import { hashOfId } from "../../store/session-marks";
import { finishForgetting } from "../archive/forget";
import type { Exchange } from "./exchange";
import type { MachineFolder, StateName } from "./machine-folder";

const FORGOTTEN = /^forgotten\.([0-9a-f]{32})\.json$/;
/** Also within the name that a sync tool has given to a draft, a conflict copy or a placeholder. */
const OF_SESSION = /^(?!.*(?:forgotten|redaction)\.).*?([0-9a-f]{32})/s;

const forgottenHashes = (exclusions: Exclusions) => exclusions.forgottenMarks().map((name) => name.slice(0, 32));

/** Deletes all files of these sessions, by their names alone, so also those that are damaged or half there. */
function removeSessions(machine: MachineFolder, isGone: (session: string) => boolean): void {
  machine.remove(
    machine.names().filter((name) => {
      const session = OF_SESSION.exec(name)?.[1];
      return session !== undefined && isGone(session);
    }),
  );
}

export async function takeForgotten(exchange: Exchange): Promise<void> {
  const { exclusions } = exchange.index;
  const known = new Set(forgottenHashes(exclusions));
  const before = known.size;
  for (const machine of exchange.machines) {
    for (const name of machine.names()) {
      const session = FORGOTTEN.exec(name)?.[1];
      if (session === undefined || known.has(session)) continue;
      try {
        const id = string(machine.read(name).sessionId);
        if (id !== undefined && hashOfId(id) !== session) throw new Error("it is not this session's file");
        exclusions.adoptMark(`${session}.json`, id);
        known.add(session);
      } catch (error) {
        exchange.skip(machine, name, messageOf(error));
      }
    }
  }
  if (known.size > before) await finishForgetting(exchange.parts);
}

/** The mark goes first, so that no machine sends the session again when it sees the files go. */
export function spreadForgotten(exchange: Exchange): void {
  const { exclusions } = exchange.index;
  const forgotten = new Set(forgottenHashes(exclusions));
  if (forgotten.size === 0) return;
  const ids = exclusions.forgottenIds("");
  const idOf = new Map(ids.map((id) => [hashOfId(id), id]));
  const there = new Set(exchange.machines.flatMap((machine) => machine.names().filter((name) => FORGOTTEN.test(name))));
  for (const name of exchange.skipped) there.delete(name.slice(name.lastIndexOf("forgotten.")));
  for (const session of forgotten) {
    const name = `forgotten.${session}.json`;
    if (!there.has(name)) exchange.writing(() => exchange.write(name, { sessionId: idOf.get(session) }));
  }
  for (const machine of exchange.all) {
    const suffix = `@${machine.name}`;
    const forks = new Set(ids.flatMap((id) => (id.endsWith(suffix) ? hashOfId(id.slice(0, -suffix.length)) : [])));
    exchange.writing(() => removeSessions(machine, (session) => forgotten.has(session) || forks.has(session)));
  }
}

/** Deletes what this machine sent of projects that it now excludes. Returns whether it has any, and has sent anything. */
export function removeExcluded({ index: { exclusions }, own, all, state }: Exchange): boolean {
  if (exclusions.projects().length === 0 || own.names().length === 0) return false;
  const isExcluded = exclusions.test();
  const brought = state.read("brought");
  for (const machine of all.filter(({ id }) => id === own.id)) {
    const latest = [...machine.states().values()].map(([name]) => name);
    const isOut = (name: StateName) =>
      [machine.usableState(name) ?? {}, { cwd: brought.get(name.session) }].some(isExcluded);
    const excluded = new Set(latest.filter(isOut).map((name) => name.session));
    removeSessions(machine, (session) => excluded.has(session));
  }
  return true;
}
