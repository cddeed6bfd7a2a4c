import { agentLabel } from "../../model/agent-labels";
import { groupBy } from "../../model/collections";
import type { Session } from "../../model/session";
import { dayLabel, formatCount, localDay } from "../../report/format";
import { dotted } from "../../report/joined";
import { projectOf } from "../../report/session-labels";
import { showMoreRow, type Row } from "../rows/row";
import { oneLine } from "../rows/wording";
import { projectName, sessionRow, type Layout } from "./session-rows";

/** With more sessions than this, the first open branch or agent would push the others out of sight. */
const MOST_ON_SHOW = 20;

/** The row above a session. Sessions with the same id here share it. */
function headingOf(session: Session, { grouping, allProjects, now }: Layout): Row {
  const { agent, branch, modifiedTime } = session;
  switch (grouping) {
    case "day":
      return { id: `day:${localDay(modifiedTime)}`, label: dayLabel(modifiedTime, now) };
    case "agent":
      return { id: `agent:${agent}`, label: agentLabel(agent), icon: { agent } };
    case "branch":
      return {
        // The "main" of one project is not that of another.
        id: `branch:${JSON.stringify([branch, allProjects && projectOf(session)])}`,
        label: branch === undefined ? "No branch recorded" : oneLine(branch),
        description: allProjects ? projectName(session) : undefined,
        icon: { id: "git-branch" },
      };
  }
}

/**
 * Sessions in their given order, under their day, branch or agent. Days are paged as one list. A branch or an agent
 * is paged by itself, so that an old one is listed too, and counted in full.
 */
export function groupRows(sessions: Session[], layout: Layout, shown: number): Row[] {
  const groupsOf = (some: Session[]) => [...groupBy(some, (session) => headingOf(session, layout).id).values()];
  const rowsOf = (some: Session[]) => some.slice(0, shown).map((session) => sessionRow(session, layout));
  const more = (all: Session[], id: string) =>
    all.length > shown ? [{ ...showMoreRow(["backstory.showMoreSessions"]), id }] : [];

  if (layout.grouping === "day") {
    const days = groupsOf(sessions.slice(0, shown)).map((group) => ({
      ...headingOf(group[0], layout),
      expanded: true,
      children: () => rowsOf(group),
    }));
    return [...days, ...more(sessions, "more")];
  }
  return groupsOf(sessions).map((group, _, groups) => {
    const heading = headingOf(group[0], layout);
    const expanded = groups.length === 1 || sessions.length <= MOST_ON_SHOW;
    return {
      ...heading,
      // The editor remembers folding by id, so a group would stay shut after a filter has made room for it.
      id: expanded ? heading.id : `${heading.id}/folded`,
      description: dotted(heading.description, formatCount(group.length)),
      expanded,
      children: () => [...rowsOf(group), ...more(group, `${heading.id}/more`)],
    };
  });
}

/** The group that leads the view, if any session is pinned. */
export function pinnedRows(pinned: Session[], layout: Layout): Row[] {
  if (pinned.length === 0) return [];
  // As under an agent, no heading says their day or branch.
  const children = () => pinned.map((session) => sessionRow(session, { ...layout, grouping: "agent" }));
  return [{ id: "pinned", label: "Pinned", icon: { id: "pinned" }, expanded: true, children }];
}
