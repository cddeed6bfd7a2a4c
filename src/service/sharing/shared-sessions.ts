// Writes sessions in the shared format. The same session, level and repository give the same bytes.
import os from "node:os";
import { setImmediate } from "node:timers/promises";
import { type Checkout, remotesOf } from "../../model/checkouts";
import { sumOf } from "../../model/collections";
import { isSaid } from "../../model/events";
import { pathBelow, slashed } from "../../model/paths";
import { titleLine } from "../../model/prompts";
import {
  SHARED_FORMAT,
  SHARED_SESSION_ID,
  SHARED_VERSION,
  type SharedHeader,
  type SharedRecord,
} from "../../model/shared-format";
import type { SharedSession, ShareLevel } from "../../model/sharing";
import type { StoredSession } from "../../store/sessions";
import type { Context } from "../context";
import { secretsOfSessions, type SessionSecrets } from "../secrets/session-secrets";
import { cleaned } from "./cleaned";
import { GitEvidence } from "./git-evidence";
import { homeOf, type LocalFolders } from "./local-paths";
import { SessionRecords, Unshareable } from "./session-records";

/** JSON leaves these as they are, and a terminal that shows the file would obey them. */
const UNPRINTABLE = /[\u007f-\u009f\u2028-\u202e\u2066-\u2069]/g;

const lineOf = (record: SharedHeader | SharedRecord) =>
  `${JSON.stringify(record).replace(UNPRINTABLE, (sign) => `\\u${sign.charCodeAt(0).toString(16).padStart(4, "0")}`)}\n`;

function headerOf(entry: StoredSession, records: SessionRecords, checkout: Checkout, level: ShareLevel): SharedHeader {
  const { id, agent, name, summary, startTime, modifiedTime, cwd, branch, pullRequests = [] } = entry.session;
  const { isAtHome, names } = records;
  const folder = names.nameOf(cwd);
  const isOfRepository = (url: string | undefined) =>
    url === undefined ? isAtHome : remotesOf(checkout).some((remote) => url.toLowerCase().includes(`//${remote}/`));
  const requests = pullRequests.filter(({ url }) => isOfRepository(url));
  return {
    format: SHARED_FORMAT,
    version: SHARED_VERSION,
    level,
    session: id,
    agent,
    // A title that nobody gave is made again by the reader, from what is shared.
    title: level === "lines" ? undefined : (name ?? summary),
    start: startTime,
    end: modifiedTime,
    folder: folder === "." ? undefined : folder,
    ...(isAtHome && { branch, commit: entry.commit }),
    pullRequests: level === "lines" || requests.length === 0 ? undefined : requests,
  };
}

/** Each checkout by its real path, and as the transcript spells it. */
function localFolders(
  { places }: Context,
  entry: StoredSession,
  records: SessionRecords,
  roots: string[],
): LocalFolders {
  const { cwd, gitRoot } = entry.session;
  const starts = [cwd, gitRoot, entry.resumeCwd].filter((path) => path !== undefined);
  const own = new Set(roots);
  const others = new Set<string>();
  for (const path of [...starts, ...records.paths]) {
    const { root, isOwn } = records.names.placeOf(path);
    if (root === undefined) continue;
    const below = pathBelow(root, places.realOf(path)) ?? pathBelow(root, path);
    const recorded = slashed(path);
    const spelled = below === "" ? recorded : recorded.endsWith(`/${below}`) && recorded.slice(0, -`/${below}`.length);
    for (const one of [root, spelled || root]) (isOwn ? own : others).add(one);
  }
  const homes = [...starts, ...own, ...others].flatMap((path) => homeOf(path) ?? []);
  return { own: [...own], others: [...others], homes: [os.homedir(), places.realOf(os.homedir()), ...homes] };
}

function holdingsOf(records: readonly SharedRecord[]): SharedSession["holds"] {
  const calls = records.filter((record) => record.type === "call");
  const files = calls.flatMap((call) => call.files ?? []);
  return {
    edits: sumOf(calls, (call) => call.files?.filter(({ did }) => did !== "read").length ?? 0),
    prompts: records.filter(({ type }) => isSaid(type)).length,
    replies: records.filter(({ type }) => type === "reply" || type === "thinking").length,
    calls: calls.length,
    files: [...new Set(files.map(({ path }) => path))].sort(),
  };
}

async function sharedSession(
  context: Context,
  { entry, secrets, unread }: SessionSecrets,
  evidence: GitEvidence,
  level: ShareLevel,
): Promise<SharedSession> {
  const { id } = entry.session;
  if (!SHARED_SESSION_ID.test(id)) throw new Unshareable("no colleague could read its id");
  if (unread > 0) throw new Unshareable("a part of it cannot be read, so it cannot be searched for secrets");
  const source = new SessionRecords(context, entry, evidence, level);
  const records = await source.all();
  const header = headerOf(entry, source, evidence.checkout, level);
  const folders = localFolders(context, entry, source, evidence.roots);
  const clean = cleaned({ header, records }, { secrets, folders, withheld: [...source.withheld] });
  // Cut only now: a secret that has been cut in two is no longer recognised.
  const title = clean.header.title && titleLine(clean.header.title);
  return {
    id,
    level,
    text: [{ ...clean.header, title }, ...clean.records].map(lineOf).join(""),
    holds: holdingsOf(clean.records),
    withheld: { secrets: clean.secrets, calls: level === "full" ? source.withheld.size : 0 },
  };
}

/** In order, without those that `refuse` is told of. Throws if git cannot tell what it tracks and ignores. */
export async function sharedSessions(
  context: Context,
  entries: readonly StoredSession[],
  { checkout, level }: { checkout: Checkout; level: ShareLevel },
  refuse: (id: string, reason: string) => void,
): Promise<SharedSession[]> {
  const evidence = await GitEvidence.about(context, checkout, entries);
  const shared: SharedSession[] = [];
  for (const secrets of await secretsOfSessions(context, entries)) {
    await setImmediate(undefined, { signal: context.signal });
    try {
      shared.push(await sharedSession(context, secrets, evidence, level));
    } catch (error) {
      if (!(error instanceof Unshareable)) throw error;
      refuse(secrets.entry.session.id, error.message);
    }
  }
  return shared;
}
