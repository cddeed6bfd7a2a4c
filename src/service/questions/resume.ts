import { readerNamed } from "../../agents/agents";
import { agentLabel } from "../../model/agent-labels";
import { UserError } from "../../model/errors";
import { slashed } from "../../model/paths";
import type { Resumption } from "../../model/resumption";
import { runningForMs } from "../../model/running";
import { oneLine, present } from "../../model/text";
import { statOf } from "../../repository/disk";
import { executableOf } from "../../repository/executables";
import type { StoredSession } from "../../store/sessions";
import type { Context } from "../context";
import type { ThisMachine } from "../origins/this-machine";

/** An id comes from a transcript, so it must not pass for an option or mean anything to a shell. */
const SAFE_ID = /^[a-z0-9][\w.-]{0,127}$/i;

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

/** Throws a UserError if the session cannot be resumed anywhere. It runs nothing. */
export async function resumption(context: Context, machine: ThisMachine, entry: StoredSession): Promise<Resumption> {
  const { places, catalog } = context;
  const { agent, branch } = entry.session;
  const { command, args, onlyInOwnFolder } = commandOf(context, entry);
  const cwd = entry.resumeCwd ?? entry.session.cwd;
  const isThere = cwd !== undefined && statOf(slashed(cwd))?.isDirectory() === true;
  const startIn = isThere
    ? cwd
    : onlyInOwnFolder
      ? undefined
      : catalog.presentRootOf({ ...entry, session: { ...entry.session, cwd } });
  const branchNow = startIn && places.branchAt(startIn);
  const executable = executableOf(command);
  const isKeptByAgent = entry.files.some((file) => machine.isInAgentsFolder(file));

  const name = agentLabel(agent);
  const concerns = [
    runningForMs(entry.session, Date.now()) > 0 &&
      `The session seems to be still running. End it first, or two ${name} processes will write to it at once.`,
    !executable && `${name} is not installed here: "${command}" is not on PATH.`,
    !isThere && (cwd === undefined ? "The session's folder is not recorded." : `The session's folder is gone: ${cwd}.`),
    !isThere && onlyInOwnFolder && `${name} finds a session only from that folder.`,
    branch && branchNow && branch !== branchNow && `The session was on ${branch}, and ${startIn} is on ${branchNow}.`,
    entry.session.archived && `${name} no longer has the whole transcript. Restore it from the archive first.`,
    !isKeptByAgent && `The transcript is not in ${name}'s own folder, so ${name} may not find it.`,
  ].filter((concern) => typeof concern === "string");
  return present<Resumption>({ cwd, command, args, executable, startIn, concerns });
}
