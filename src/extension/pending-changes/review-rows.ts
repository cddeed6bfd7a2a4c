// The rows of Changes by Session that say what was checked, and which sessions committed.
import type { MadeCommit, ReviewedChanges } from "../../model/change-set";
import type { Check } from "../../model/checks";
import type { Session } from "../../model/session";
import { caveatsOf, checksNote, editsSince, OUTCOMES } from "../../report/check-wording";
import { commitLabel, fateOfCommit } from "../../report/commit-wording";
import { formatDateTime, plural } from "../../report/format";
import { dotted, lines, paragraphs } from "../../report/joined";
import type { Icon, Row } from "../rows/row";
import { facts, literal } from "../rows/tooltips";
import { oneLine } from "../rows/wording";

const MOST_FILES = 10;
/** A longer command would push its outcome out of a narrow view. */
const LONGEST_LABEL = 24;

/** The worst first. A pass is `outdated` if files were edited after it. */
const ICONS = {
  failed: { id: "error", color: "testing.iconFailed" },
  outdated: { id: "history", color: "list.warningForeground" },
  unknown: { id: "question" },
  passed: { id: "pass", color: "testing.iconPassed" },
} satisfies Record<string, Icon>;
type State = keyof typeof ICONS;

function stateOf({ outcome, editedAfter }: Check): State {
  if (outcome === "passed") return editedAfter.length > 0 ? "outdated" : "passed";
  return outcome === "failed" ? outcome : "unknown";
}

const titleOf = (sessions: readonly Session[], id: string) => sessions.find((session) => session.id === id)?.title;

function checkTooltip(check: Check, sessions: readonly Session[]): string {
  const { command, folder, outcome, timestamp, sessionId, editedAfter } = check;
  const more = editedAfter.length - MOST_FILES;
  return paragraphs(
    `**${literal(oneLine(command, Infinity))}**`,
    facts({
      Outcome: dotted(OUTCOMES[outcome], ...caveatsOf(check)),
      Folder: folder,
      Ran: formatDateTime(timestamp),
      Session: titleOf(sessions, sessionId),
    }),
    editedAfter.length === 0 ? "No changed file was edited after it." : "Edited after it:",
    lines(
      ...editedAfter.slice(0, MOST_FILES).map((label) => `- ${literal(oneLine(label))}`),
      more > 0 && `- and ${plural(more, "more file")}`,
    ),
  );
}

function checkRow(check: Check, at: number, sessions: readonly Session[]): Row {
  const { command, folder, outcome, isPartial, sessionId, eventId } = check;
  return {
    id: `check ${at}`,
    label: oneLine(command, LONGEST_LABEL),
    fullLabel: oneLine(command),
    description: oneLine(
      dotted(OUTCOMES[outcome], editsSince(check), isPartial && "partial", folder && `in ${folder}`),
    ),
    icon: ICONS[stateOf(check)],
    tooltip: () => checkTooltip(check, sessions),
    version: JSON.stringify(check),
    onClick: ["backstory.openSession", { sessionId, eventId }],
  };
}

/** Folded, with the sum of its checks in words. */
function checksRow(set: ReviewedChanges): Row {
  const { checks, sessions } = set;
  const states = checks.map(stateOf);
  const counts = (Object.keys(ICONS) as State[]).flatMap((state) => {
    const count = states.filter((one) => one === state).length;
    return count > 0 ? { state, count } : [];
  });
  const [worst] = counts;
  const tooltip = () =>
    paragraphs(
      worst && "The last run of each test, lint and build command. A pass is outdated by a later edit.",
      checksNote(set),
    );
  if (!worst) return { id: "checks", label: "Checks", description: "none recorded", icon: { id: "beaker" }, tooltip };
  return {
    id: "checks",
    label: "Checks",
    description: dotted(...counts.map(({ state, count }) => `${count} ${state}`)),
    icon: ICONS[worst.state],
    tooltip,
    version: JSON.stringify(checks),
    children: () => checks.map((check, at) => checkRow(check, at, sessions)),
  };
}

function commitRow(commit: MadeCommit, sessions: readonly Session[]): Row {
  const { id, sessionId, eventId, timestamp, branch } = commit;
  const title = titleOf(sessions, sessionId);
  return {
    id: `commit ${sessionId} ${id}`,
    label: oneLine(commit.subject),
    description: oneLine(dotted(fateOfCommit(commit) || id, title && `by ${title}`)),
    icon: { id: "git-commit" },
    tooltip: () =>
      paragraphs(
        `**${literal(oneLine(commitLabel(commit)))}**`,
        facts({ Session: title, Committed: formatDateTime(timestamp), Branch: branch, Since: fateOfCommit(commit) }),
      ),
    onClick: ["backstory.openSession", { sessionId, eventId }],
  };
}

export function reviewRows(set: ReviewedChanges): Row[] {
  const { commits, sessions } = set;
  const committers = new Set(commits.map(({ sessionId }) => sessionId));
  const commitsRow: Row = {
    id: "commits",
    label: "Committed",
    description: `${plural(commits.length, "commit")} by ${plural(committers.size, "session")}`,
    icon: { id: "git-commit" },
    version: JSON.stringify(commits),
    children: () => commits.map((commit) => commitRow(commit, sessions)),
  };
  return [checksRow(set), ...(commits.length > 0 ? [commitsRow] : [])];
}
