import { agentLabel } from "../../model/agent-labels";
import { webLink } from "../../model/forges";
import type { Session, SessionCommit } from "../../model/session";
import { projectOf } from "../../model/session-groups";
import { authorText, notSharedText, whence } from "../../report/author-wording";
import { pullRequestLabel } from "../../report/commit-wording";
import { formatClock, formatDate, formatSessionDuration, plural } from "../../report/format";
import { terminalLine } from "../../report/terminal-text";
import { Icon } from "../../report/timeline/icon";
import type { SessionAction } from "./messages";

/** Named and ordered as in a session's menu. A button shows the word that tells it apart. */
const ACTIONS: [SessionAction, name: string, word: string][] = [
  ["changes", "Show Changes", "Changes"],
  ["analytics", "Show Session Analytics", "Analytics"],
  ["resume", "Resume Session", "Resume"],
  ["export", "Export…", "Export"],
  ["copy", "Copy as Context", "Copy"],
];

const MOST_COMMITS = 6;

interface HeaderProps {
  session: Session;
  run: (action: SessionAction) => void;
  showCommit: (commit: SessionCommit) => void;
}

/** The pull requests, and the latest commits. */
function GitWork({ session: { pullRequests = [], commits = [] }, showCommit }: Omit<HeaderProps, "run">) {
  if (pullRequests.length + commits.length === 0) return null;
  return (
    <p class="muted git-work">
      {pullRequests.map((request) => (
        <a class="request" href={webLink(request.url)} title={webLink(request.url)}>
          {terminalLine(pullRequestLabel(request))}
        </a>
      ))}
      {commits.length > 0 && (
        <span>
          {plural(commits.length, "commit")}:{commits.length > MOST_COMMITS && " …"}
        </span>
      )}
      {commits.slice(-MOST_COMMITS).map((commit) => (
        <button type="button" class="link" title={terminalLine(commit.subject)} onClick={() => showCommit(commit)}>
          {commit.id}
        </button>
      ))}
    </p>
  );
}

export function Header({ session, run, showCommit }: HeaderProps) {
  const { title, agent, startTime, durationMs, branch, models, toolCalls, isEditorOnly, isColleagues } = session;
  const facts = [
    session.isRunning && "Running",
    whence(session),
    agentLabel(agent),
    `${formatDate(startTime)}, ${formatClock(startTime)}`,
    durationMs && formatSessionDuration(durationMs),
    plural(toolCalls, "tool call"),
    projectOf(session),
    branch,
    models?.join(", "),
  ].filter(Boolean);
  const isResumable = !isEditorOnly && !isColleagues && !session.sharedLevel;
  const notShared = notSharedText(session);
  return (
    <header>
      <h1 title={title}>{title}</h1>
      <div class="actions">
        {ACTIONS.filter(([action]) => action !== "resume" || isResumable).map(([action, name, word]) => (
          <button type="button" class="tool" aria-label={name} title={name} onClick={() => run(action)}>
            <Icon name={action} />
            <span>{word}</span>
          </button>
        ))}
      </div>
      <p class="muted" title={[authorText(session), session.id, session.cwd].filter(Boolean).join("\n")}>
        {facts.join(" · ")}
      </p>
      {notShared && <p class="muted">{notShared}</p>}
      <GitWork session={session} showCommit={showCommit} />
    </header>
  );
}
