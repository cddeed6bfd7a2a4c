import { agentNamed, readerNamed } from "../../agents/agents";
import { agentLabel } from "../../model/agent-labels";
import { UserError } from "../../model/errors";
import { pathBelow, slashed } from "../../model/paths";
import { commandLine, type Resumption } from "../../model/resumption";
import { runningForMs } from "../../model/running";
import type { SourceMeta } from "../../model/source";
import { oneLine, present } from "../../model/text";
import { statOf } from "../../repository/disk";
import { executableOf } from "../../repository/executables";
import type { StoredSession } from "../../store/sessions";
import type { Context } from "../context";
import { homecomingOf } from "../sync/put-back";
import {
  assertResumable,
  concernsOfCopies,
  counterpartOf,
  type Machines,
  ownTranscripts,
  requireFolderHere,
  SAFE_ID,
} from "./resume-elsewhere";

function commandOf({ index }: Context, { row, session }: StoredSession) {
  const commands = index.sources.formatsOf(row).flatMap((format) => {
    return readerNamed(format)?.agent.resume?.(session.id, format) ?? [];
  });
  if (!commands[0]) {
    throw new UserError(`${agentLabel(session.agent)} has no command to resume this session. Open it in that editor.`);
  }
  if (!SAFE_ID.test(session.id)) {
    throw new UserError(
      `The id "${oneLine(session.id, 80)}" is not one that an agent gives, so it is not passed on. Resume it from within the agent.`,
    );
  }
  return commands[0];
}

type Start = Pick<Resumption, "cwd" | "startIn" | "needsRestoring"> & { concerns: (string | false | undefined)[] };

const isFolder = (folder?: string) => folder !== undefined && statOf(slashed(folder))?.isDirectory() === true;

/** Where this machine's transcript goes on. One that was brought here may since have moved to a worktree of that folder. */
function folderOfCopy(
  { carrier }: Machines,
  { session }: StoredSession,
  { cwd, resumeCwd }: Pick<SourceMeta, "cwd" | "resumeCwd">,
) {
  const brought = carrier?.state.broughtTo(session.id);
  if (brought === undefined) return resumeCwd ?? cwd;
  return resumeCwd !== undefined && pathBelow(brought, resumeCwd) !== undefined ? resumeCwd : brought;
}

function startOfOwn(context: Context, machines: Machines, entry: StoredSession, onlyInOwnFolder?: true): Start {
  const { catalog, index } = context;
  const recorded = folderOfCopy(machines, entry, { ...entry.session, resumeCwd: entry.resumeCwd });
  // One that was copied here by hand names the other machine's folder.
  const mayBeBrought = !isFolder(recorded) && index.syncedSources.ofSession(entry.row).length > 0;
  const cwd = (mayBeBrought ? counterpartOf(context, entry)?.folder : undefined) ?? recorded;
  const isThere = isFolder(cwd);
  const startIn = isThere
    ? cwd
    : onlyInOwnFolder
      ? undefined
      : catalog.presentRootOf({ ...entry, session: { ...entry.session, cwd } });
  const isKeptByAgent = entry.files.some((file) => machines.machine.isInAgentsFolder(file));
  const name = agentLabel(entry.session.agent);
  const concerns = [
    !isThere && (cwd === undefined ? "The session's folder is not recorded." : `The session's folder is gone: ${cwd}.`),
    !isThere && onlyInOwnFolder && `${name} finds a session only from that folder.`,
    entry.session.archived && `${name} no longer has the whole transcript. Restore it from the archive first.`,
    !isKeptByAgent && `The transcript is not in ${name}'s own folder, so ${name} may not find it.`,
  ];
  return { cwd, startIn, concerns };
}

function startOfSynced(context: Context, machines: Machines, entry: StoredSession): Start {
  const [own] = ownTranscripts(context, machines, entry);
  const meta = own === undefined ? {} : context.index.syncedSources.metaOf(own);
  const ranHere = own && folderOfCopy(machines, entry, meta);
  const cwd = ranHere && isFolder(ranHere) ? ranHere : requireFolderHere(context, entry);
  if (own !== undefined) return { cwd, startIn: cwd, concerns: [] };
  // It throws now if the transcript could not be put back then.
  homecomingOf(context, { ...machines, roots: machines.machine.roots }, entry, cwd);
  return { cwd, startIn: cwd, needsRestoring: true, concerns: [] };
}

/** What the agent demands before it resumes. One transcript that it accepts as it is will do. */
function demandOf(context: Context, machines: Machines, entry: StoredSession) {
  const { agent, id } = entry.session;
  const demands = ownTranscripts(context, machines, entry).map((file) => agentNamed(agent)?.beforeResuming?.(id, file));
  return demands.every(Boolean) ? demands[0] : undefined;
}

/** Throws a UserError if the session cannot be resumed anywhere. It runs nothing, and writes nothing. */
export function resumption(context: Context, machines: Machines, entry: StoredSession): Resumption {
  assertResumable(entry);
  const { agent, branch } = entry.session;
  const { command, args, onlyInOwnFolder } = commandOf(context, entry);
  const start =
    entry.carrier === "sync"
      ? startOfSynced(context, machines, entry)
      : startOfOwn(context, machines, entry, onlyInOwnFolder);
  const { startIn } = start;
  const branchNow = startIn && context.places.branchAt(startIn);
  const executable = executableOf(command);
  const demand = demandOf(context, machines, entry);
  const runFirst = demand && commandLine({ command, args: demand.args });

  const name = agentLabel(agent);
  const concerns = [
    runningForMs(entry.session, Date.now()) > 0 &&
      `The session seems to be still running. End it first, or two ${name} processes will write to it at once.`,
    !executable && `${name} is not installed here: "${command}" is not on PATH.`,
    demand && `${demand.reason} Run "${runFirst}" first.`,
    ...start.concerns,
    branch && branchNow && branch !== branchNow && `The session was on ${branch}, and ${startIn} is on ${branchNow}.`,
    ...concernsOfCopies(context, machines, entry),
  ].filter((concern) => typeof concern === "string");
  return present<Resumption>({ ...start, command, args, runFirst, executable, concerns });
}
