import { agentLabel } from "../../model/agent-labels";
import type { Session } from "../../model/session";
import { projectOf } from "../../model/session-groups";
import { formatClock, formatDate, formatSessionDuration, plural } from "../../report/format";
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

export function Header({ session, run }: { session: Session; run: (action: SessionAction) => void }) {
  const { title, agent, startTime, durationMs, branch, models, toolCalls, isEditorOnly } = session;
  const facts = [
    session.isRunning && "Running",
    agentLabel(agent),
    `${formatDate(startTime)}, ${formatClock(startTime)}`,
    durationMs && formatSessionDuration(durationMs),
    plural(toolCalls, "tool call"),
    projectOf(session),
    branch,
    models?.join(", "),
  ].filter(Boolean);
  return (
    <header>
      <h1 title={title}>{title}</h1>
      <div class="actions">
        {ACTIONS.filter(([action]) => action !== "resume" || !isEditorOnly).map(([action, name, word]) => (
          <button type="button" class="tool" aria-label={name} title={name} onClick={() => run(action)}>
            <Icon name={action} />
            <span>{word}</span>
          </button>
        ))}
      </div>
      <p class="muted" title={[session.id, session.cwd].filter(Boolean).join("\n")}>
        {facts.join(" · ")}
      </p>
    </header>
  );
}
