// What the search's quick pick lists, as plain data.
import type { SearchHit, SearchResult } from "../../model/answers";
import { withHighlights } from "../../model/search/snippet";
import type { TimelineTarget } from "../../model/timeline/answers";
import { whence } from "../../report/author-wording";
import { formatAge } from "../../report/format";
import { dotted } from "../../report/joined";
import { lacksNote } from "../../report/search-wording";
import { oneLine, pickText, withoutIcons } from "../rows/wording";
import { projectName } from "../sessions/session-rows";

export interface SearchItem {
  label: string;
  description?: string;
  /** Of a session's line; its hits follow it. */
  agent?: string;
  target: TimelineTarget;
}

const ICONS: Partial<Record<SearchHit["kind"], string>> = {
  title: "tag",
  prompt: "account",
  command: "account",
  feedback: "account",
  reply: "comment",
  thinking: "lightbulb",
  tool: "tools",
};

/** A quick pick has no styled text. */
const bracketed = (match: string) => `«${match}»`;

function hitLabel({ kind, toolName, snippet, highlights }: SearchHit): string {
  const text = (toolName ? `${toolName}: ` : "") + withHighlights(snippet, highlights, bracketed);
  return `$(${ICONS[kind] ?? "info"}) ${pickText(text)}`;
}

/** The timeline's Find takes one exact text, so it gets the longest that the search matched. */
function targetOf(sessionId: string, hit: SearchHit | undefined): TimelineTarget {
  if (hit?.eventId === undefined) return { sessionId };
  const matched = hit.highlights.map(([start, end]) => hit.snippet.slice(start, end));
  return { sessionId, eventId: hit.eventId, find: matched.sort((a, b) => b.length - a.length)[0] };
}

/** A session's own line leads to its best hit. */
export function searchItems(results: readonly SearchResult[], allProjects: boolean, now: number): SearchItem[] {
  return results.flatMap(({ session, hits, lacks }) => {
    const { id: sessionId, agent, title, modifiedTime, branch } = session;
    const facts = dotted(
      lacksNote({ lacks }),
      whence(session),
      allProjects && projectName(session),
      formatAge(modifiedTime, now),
      branch && oneLine(branch),
    );
    const inTitle = hits.find(({ kind, snippet }) => kind === "title" && snippet === title);
    return [
      {
        label: pickText(withHighlights(title, inTitle?.highlights ?? [], bracketed)),
        description: withoutIcons(facts),
        agent,
        target: targetOf(
          sessionId,
          hits.find(({ eventId }) => eventId),
        ),
      },
      ...hits
        .filter((hit) => hit !== inTitle)
        .map((hit) => ({ label: hitLabel(hit), target: targetOf(sessionId, hit) })),
    ];
  });
}
