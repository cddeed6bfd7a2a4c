// What is redacted on one machine is redacted on all. Only fingerprints travel.
import { messageOf } from "../../model/errors";
import { redactionIn } from "../../store/redactions";
import { type Redaction, Redactor, SHORTEST_NEEDLE } from "../../store/redactor";
import { purgeRedacted } from "../archive/redact-store";
import type { Exchange } from "./exchange";
import type { MachineFolder } from "./machine-folder";

const REDACTION = /^redaction\.([0-9a-f]{32})\.json$/;
/** Every read of a transcript pays for them. */
const LIMITS = { fingerprints: 50_000, secretBytes: 2 ** 20 };

function readRedaction(machine: MachineFolder, name: string, salt: string): Redaction {
  const redaction = redactionIn(machine.read(name));
  if (redaction?.salt !== salt || redaction.fingerprints.length === 0) throw new Error("it is damaged");
  const fingerprints = redaction.fingerprints.map(({ length, start, end, tag, sha256 }) => {
    if (length < SHORTEST_NEEDLE || typeof sha256 !== "string") throw new Error("it is damaged");
    return { length, start, end, tag, sha256 };
  });
  if (fingerprints.length > LIMITS.fingerprints || fingerprints.some(({ length }) => length > LIMITS.secretBytes))
    throw new Error("it is too large");
  return { salt, fingerprints };
}

/** A redaction overwrites bytes for good, and what was harmless on its own machine may be a folder's name on this one. */
async function withoutHarmful({ parts, index, state }: Exchange, redactions: Redaction[]): Promise<Redaction[]> {
  const { firstDamagedBy } = await import("../secrets/rehearsal");
  // Only the archive can lose anything, so a new store need not read everything twice.
  const context = await parts.context(index.archive.copies().length > 0);
  const damagedBy = (some: Redaction[]) =>
    firstDamagedBy(context, new Redactor(some.map(({ salt }) => salt).join(), some));
  if ((await damagedBy(redactions)) === undefined) return redactions;
  const refused = state.read("refused");
  for (const redaction of redactions) {
    const session = await damagedBy([redaction]);
    if (session !== undefined) refused.set(redaction.salt, session);
  }
  state.write("refused", refused);
  return redactions.filter(({ salt }) => !refused.has(salt));
}

export async function takeRedactions(exchange: Exchange): Promise<void> {
  const { index, parts, state } = exchange;
  const files = exchange.machines.flatMap((machine) =>
    machine.names().flatMap((name) => {
      const salt = REDACTION.exec(name)?.[1];
      return salt === undefined ? [] : { machine, name, salt };
    }),
  );
  if (files.length === 0) return;
  // One whose session has been forgotten since is tried again.
  const refusals = () => new Map([...state.read("refused")].filter(([, id]) => !index.exclusions.isForgotten(id)));
  state.write("refused", refusals());
  const known = new Set([...index.redactions.all().map(({ salt }) => salt), ...refusals().keys()]);
  const arrived: Redaction[] = [];
  for (const { machine, name, salt } of files) {
    try {
      if (!known.has(salt)) arrived.push(readRedaction(machine, name, salt));
      known.add(salt);
    } catch (error) {
      exchange.skip(machine, name, messageOf(error));
    }
  }
  const taken = arrived.length > 0 ? await withoutHarmful(exchange, arrived) : [];
  const refused = refusals();
  for (const { machine, name, salt } of files) {
    const session = refused.get(salt);
    if (session === undefined) continue;
    const problem = `${machine.fileOf(name)}: this redaction was not made here, since session ${session} needs the same text as its folder, its id or a word of its format. Rotate the secret, or forget that session.`;
    exchange.problems.add(problem);
    if (arrived.some((one) => one.salt === salt)) parts.warn(problem);
  }
  if (taken.length === 0) return;
  const purged = await purgeRedacted(parts, () => {
    for (const redaction of taken) index.redactions.adopt(redaction);
  });
  const { originals = [], warnings = [] } = purged ?? {};
  if (originals.length > 0)
    parts.warn(
      `A secret was redacted on another machine. Agents' own files here still hold it: ${originals.join(", ")}.`,
    );
  for (const warning of warnings) parts.warn(warning);
}

export function spreadRedactions(exchange: Exchange): void {
  const there = new Set(exchange.machines.flatMap((machine) => machine.names().filter((name) => REDACTION.test(name))));
  for (const redaction of exchange.index.redactions.all()) {
    const name = `redaction.${redaction.salt}.json`;
    if (!there.has(name)) exchange.writing(() => exchange.write(name, redaction));
  }
}
