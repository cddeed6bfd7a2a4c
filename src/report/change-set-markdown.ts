// A description for a pull request: what was asked, what was checked, and folded below them who changed which file.
import { agentLabel } from "../model/agent-labels";
import { type Ask, type ChangeDescription, type ChangeGroup, groupsOf } from "../model/change-set";
import type { Check } from "../model/checks";
import { sumOf } from "../model/collections";
import { caveatsOf, checksNote, OUTCOMES } from "./check-wording";
import { plural } from "./format";
import { dotted, joined, lines, paragraphs } from "./joined";
import { code, inert, prose } from "./posted-text";
import { linesOf, notesOf, totalsOf, withoutSession } from "./wording";

const MOST_ASKS = 8;
const MOST_OPEN_CHECKS = 6;
const MOST_NAMED_FILES = 3;

const folded = (summary: string, ...parts: string[]) =>
  paragraphs(`<details>\n<summary>${summary}</summary>`, ...parts, "</details>");

/** Those that led to the most lines, in time order. A plan begins with its heading, which may be the title already. */
function asksText(asks: readonly Ask[], title: string): string {
  if (asks.length === 1 && asks[0]?.text === title) return "";
  const withoutTitle = (text: string) => (text.startsWith(`${title} — `) ? text.slice(`${title} — `.length) : text);
  const largest = new Set(asks.toSorted((a, b) => b.lines - a.lines).slice(0, MOST_ASKS));
  const quotes = asks.filter((ask) => largest.has(ask)).map(({ text }) => `“${prose(withoutTitle(text))}”`);
  if (quotes.length < 2) return quotes.map((quote) => `> ${quote}`).join("");
  return paragraphs(
    "What was asked for, in order:",
    lines(...quotes.map((quote, at) => `${at + 1}. ${quote}`)),
    asks.length > quotes.length && `And ${plural(asks.length - quotes.length, "smaller request")}.`,
  );
}

function editsText({ editedAfter }: Check): string {
  if (editedAfter.length === 0) return "No edits since.";
  const named = editedAfter.length <= MOST_NAMED_FILES;
  return `**Edited since:** ${named ? editedAfter.map(code).join(", ") : plural(editedAfter.length, "file")}.`;
}

function checkItem(check: Check): string {
  const { command, folder, outcome } = check;
  const result = outcome === "failed" ? "**failed**" : OUTCOMES[outcome].replace("unknown", "outcome unknown");
  const caveats = caveatsOf(check).join("; ");
  const what = joined(" in ", [code(command), folder && code(folder)]);
  return `- ${what}: ${joined(" ", [result, caveats && `(${caveats})`])}. ${editsText(check)}`;
}

/** A long branch has many runs on code that has changed since. They would bury those that tell about it as it is. */
function checksText(checks: readonly Check[]): string {
  const isOld = (check: Check, at: number) => at < checks.length - MOST_OPEN_CHECKS && check.editedAfter.length > 0;
  const old = checks.filter(isOld);
  return paragraphs(
    lines(...checks.filter((check) => !old.includes(check)).map(checkItem)),
    old.length > 0 && folded(`${plural(old.length, "earlier run")}, with edits since`, lines(...old.map(checkItem))),
  );
}

function tableOf(group: ChangeGroup, title: string, shortId: (id: string) => string): string {
  const { session, files } = group;
  return paragraphs(
    `#### ${prose(title)}`,
    inert(dotted(session && agentLabel(session.agent), session && shortId(session.id), totalsOf(group))),
    lines(
      "| File | Lines | Notes |\n| --- | ---: | --- |",
      ...files.map((part) => `| ${inert(part.file.label)} | ${linesOf(part.share)} | ${inert(notesOf(part))} |`),
    ),
  );
}

export function changeSetMarkdown(described: ChangeDescription, shortId: (id: string) => string): string {
  if (described.files.length === 0) return "Nothing has changed.";
  const { asks, checks } = described;
  const titleOf = (group: ChangeGroup) => group.session?.title ?? withoutSession(group);

  const all = groupsOf(described.files);
  const ofSessions = all.filter(({ session }) => session).reverse();
  const [main] = ofSessions.toSorted((a, b) => b.added + b.removed - a.added - a.removed);
  const totals = { added: sumOf(all, ({ added }) => added), removed: sumOf(all, ({ removed }) => removed) };
  const summary = [plural(described.files.length, "file"), linesOf(totals), plural(ofSessions.length, "session")];
  const unexplained = all.every(({ formattingOnly }) => formattingOnly)
    ? "Only the formatting changes."
    : "No transcript shows these changes.";
  return paragraphs(
    main && `## ${prose(titleOf(main))}`,
    main ? asksText(asks, titleOf(main)) : unexplained,
    "### Checks",
    checksText(checks),
    checksNote(described),
    folded(
      `Changes by session: ${joined(", ", summary)}`,
      ...[...ofSessions, ...all.filter(({ session }) => !session)].map((group) =>
        tableOf(group, titleOf(group), shortId),
      ),
    ),
  );
}
