import * as vscode from "vscode";
import { UserError } from "../../model/errors";
import type { Session } from "../../model/session";
import { whence } from "../../report/author-wording";
import { dotted } from "../../report/joined";
import type { App } from "../app";
import { agentMark } from "../rows/agent-mark";
import { ageOrDay, oneLine, pickText, withoutIcons } from "../rows/wording";
import { projectName } from "./session-rows";
import type { SessionScope } from "./session-scope";

const MOST_LISTED = 2000;

/** Asks for one of the sessions that the Sessions view lists, and gives its id. */
export async function chooseSession({ service }: App, scope: SessionScope, title: string): Promise<string | undefined> {
  const sessions = await service.listSessions({ ...scope.sessionFilter(), limit: MOST_LISTED });
  if (sessions.length === 0) throw new UserError("There is no session to choose from. The Sessions view says why.");
  const now = Date.now();
  const itemOf = (session: Session) => ({
    id: session.id,
    label: pickText(session.title),
    description: withoutIcons(
      oneLine(
        dotted(
          whence(session),
          ageOrDay(session.modifiedTime, now),
          scope.allProjects && projectName(session),
          session.branch,
        ),
      ),
    ),
    iconPath: vscode.Uri.parse(agentMark(session.agent, session.isRunning)),
  });
  const placeHolder = sessions.length < MOST_LISTED ? "Choose a session" : "Choose one of the latest sessions";
  const picked = await vscode.window.showQuickPick(sessions.map(itemOf), {
    title,
    placeHolder,
    matchOnDescription: true,
  });
  return picked?.id;
}
