import { agentLabel } from "../../model/agent-labels";
import { groupBy } from "../../model/collections";
import type { Session } from "../../model/session";
import { type GroupField, projectOf, type SessionGroup } from "../../model/session-groups";
import { authorText, colleagueName } from "../../report/author-wording";
import { dayLabel, formatCount, localDay } from "../../report/format";
import { dotted } from "../../report/joined";
import { showMoreRow, type Row } from "../rows/row";
import { literal } from "../rows/tooltips";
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
    case "author": {
      const { isColleagues, author } = session;
      const key = isColleagues && (author?.email ?? author?.name ?? "").toLowerCase();
      return {
        id: `author:${JSON.stringify([key])}`,
        label: colleagueName(session) ?? "You",
        icon: { id: "person" },
        ...(isColleagues && { tooltip: () => literal(authorText(session) ?? "") }),
      };
    }
    case "branch":
      return {
        // The "main" of one project is not that of another.
        id: `branch:${JSON.stringify([branch, allProjects && projectOf(session)])}`,
        label: branch === undefined ? "No branch recorded" : oneLine(branch),
        description: allProjects ? projectName(session) : undefined,
        icon: { id: "git-branch" },
        ...(branch !== undefined && {
          contextValue: "branch",
          branch: { name: branch, folder: allProjects ? (session.gitRoot ?? session.cwd) : undefined },
        }),
      };
  }
}

/** What the sessions below one heading have in common. */
export const groupFields = ({ grouping, allProjects }: Layout): GroupField[] =>
  grouping === "agent" || grouping === "author" ? [grouping] : allProjects ? ["branch", "project"] : ["branch"];

/** A row that leads to the next page, if there are more sessions than the limit. */
const moreRows = (sessions: Session[], limit: number, id: string): Row[] =>
  sessions.length > limit ? [{ ...showMoreRow(["backstory.showMoreSessions"]), id }] : [];

/** The first `limit` sessions under their days, which are paged as one list. */
export function dayRows(sessions: Session[], layout: Layout, limit: number): Row[] {
  const days = groupBy(sessions.slice(0, limit), (session) => headingOf(session, layout).id);
  const rows = [...days.values()].map((day) => ({
    ...headingOf(day[0], layout),
    expanded: true,
    children: () => day.map((session) => sessionRow(session, layout)),
  }));
  return [...rows, ...moreRows(sessions, limit, "more")];
}

/** Branches, agents or authors. Each is paged by itself, so that an old one is listed too, and loads its sessions when opened. */
export function groupRows(
  groups: SessionGroup[],
  layout: Layout,
  limit: number,
  loadSessions: (group: SessionGroup, limit: number) => Promise<Session[]>,
): Row[] {
  const total = groups.reduce((sum, { count }) => sum + count, 0);
  const expanded = groups.length === 1 || total <= MOST_ON_SHOW;
  return groups.map((group) => {
    const heading = headingOf(group.newest, layout);
    async function children(): Promise<Row[]> {
      const sessions = await loadSessions(group, limit + 1);
      const rows = sessions.slice(0, limit).map((session) => sessionRow(session, layout));
      return [...rows, ...moreRows(sessions, limit, `${heading.id}/more`)];
    }
    return {
      ...heading,
      // The editor remembers folding by id, so a group would stay shut after a filter has made room for it.
      id: expanded ? heading.id : `${heading.id}/folded`,
      description: dotted(heading.description, formatCount(group.count)),
      expanded,
      // The user may have opened a folded group, and nothing here says whether its sessions have changed.
      version: expanded ? undefined : String(layout.now),
      children,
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
