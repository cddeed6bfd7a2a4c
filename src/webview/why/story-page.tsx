import { agentLabel } from "../../model/agent-labels";
import type { Session } from "../../model/session";
import type { LineStory, Step } from "../../model/why/story";
import { claimOfStep, claimTitle, namedLines, stepNotes } from "../../report/claim-wording";
import { formatDateTime, plural } from "../../report/format";
import { dotted } from "../../report/joined";
import { colleagueOf, commitText, placeOf, quotesOf, ROLE_LABELS, storyNotes } from "../../report/story-wording";
import { terminalLine } from "../../report/terminal-text";
import { NO_SESSION } from "../../report/wording";
import type { FromView } from "./messages";

const MOST_LINES_SHOWN = 6;
const SIDES: Record<string, string> = { "+": "added", "-": "removed" };

const codeOf = (line: string) => terminalLine(line.replaceAll("\t", "  "));

function Change({ diff, omitted }: Step) {
  return (
    <div class="code">
      {diff.map((line) => (
        <div class={SIDES[line.charAt(0)]}>{codeOf(`${line.charAt(0)} ${line.slice(1)}`)}</div>
      ))}
      {omitted > 0 && <div class="more muted">{plural(omitted, "more changed line")}</div>}
    </div>
  );
}

interface StepProps {
  step: Step;
  sessions: Session[];
  open: (action: Omit<FromView, "step">) => void;
}

function StepCard({ step, sessions, open }: StepProps) {
  const claim = claimOfStep(step);
  const named = claim ? namedLines(claim, sessions) : [];
  const session = claim ? undefined : sessions.find(({ id }) => id === step.sessionId);
  const who = session && terminalLine(dotted(colleagueOf(session), agentLabel(session.agent)));
  const { role, timestamp, pullRequest } = step;
  const commit = commitText(step);
  const link = (kind: FromView["kind"], label: string, target?: Session) => (
    <button class="link" onClick={() => open({ kind, ...(target && { session: sessions.indexOf(target) }) })}>
      {label}
    </button>
  );
  const pullRequestLabel = pullRequest && terminalLine(dotted(`#${pullRequest.number}`, pullRequest.title));
  return (
    <li class={`step ${role}`}>
      <h2>
        <span class="role">{ROLE_LABELS[role]}</span>{" "}
        {terminalLine(claim ? claimTitle(claim) : (session?.title ?? NO_SESSION))}
      </h2>
      <p class="about muted">
        <span>{dotted(who, timestamp && formatDateTime(timestamp))}</span>
        {session && link("openTimeline", "Open Timeline")}
        {session && role !== "rejected" && link("showChanges", "Show Changes")}
      </p>
      <dl>
        {quotesOf(step).map(([label, texts]) => (
          <>
            <dt>{label}</dt>
            <dd>
              {texts.map((text) => (
                <p>{terminalLine(text)}</p>
              ))}
            </dd>
          </>
        ))}
        {named.length > 0 && <dt>Session</dt>}
        {named.length > 0 && (
          <dd>
            {named.map(({ text, session: known }) => (
              <p>{known ? link("openTimeline", terminalLine(text), known) : terminalLine(text)}</p>
            ))}
          </dd>
        )}
        {commit && <dt>Commit</dt>}
        {commit && <dd>{terminalLine(commit)}</dd>}
        {pullRequestLabel && <dt>PR</dt>}
        {pullRequestLabel && <dd>{pullRequest.url ? link("openPullRequest", pullRequestLabel) : pullRequestLabel}</dd>}
      </dl>
      {stepNotes(step, session).map((note) => (
        <p class="muted">{note}</p>
      ))}
      {step.diff.length > 0 && <Change {...step} />}
    </li>
  );
}

export function StoryPage({ name, story, send }: { name: string; story: LineStory; send: (action: FromView) => void }) {
  const shown = story.lines.slice(0, MOST_LINES_SHOWN);
  const indent = Math.min(...shown.map((line) => line.search(/\S/)).filter((column) => column >= 0));
  const more = story.lines.length - shown.length;
  return (
    <main class="story">
      <h1>{terminalLine(placeOf(name, story))}</h1>
      <div class="code">
        {shown.map((line) => (
          <div>{codeOf(line.slice(indent)) || " "}</div>
        ))}
        {more > 0 && <div class="more muted">{plural(more, "more line")}</div>}
      </div>
      <ol aria-label="Steps, newest first">
        {story.steps.map((step, at) => (
          <StepCard step={step} sessions={story.sessions} open={(action) => send({ ...action, step: at })} />
        ))}
      </ol>
      {[...storyNotes(story), ...(story.warnings ?? [])].map((note) => (
        <p class="muted">{note}</p>
      ))}
    </main>
  );
}
