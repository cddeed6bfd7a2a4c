import { agentLabel } from "../model/agent-labels";
import { type ChangeSet, groupsOf } from "../model/change-set";
import { plainLine } from "./export/markdown-text";
import { plural } from "./format";
import { paragraphs } from "./joined";
import { maskSecrets } from "./secrets/mask-secrets";
import { linesOf, NO_SESSION, notesOf, totalsOf } from "./wording";

const MOST_PROMPTS = 5;

/** A word joiner keeps a pull request from making a mention, a reference or a link of the text. */
const inert = (text: string) => plainLine(text).replace(/[@#]|:(?=\/\/)|\bwww(?=\.)|\bGH(?=-\d)/gi, "$&&#8288;");

/** For a pull request's description, with secrets masked. */
export function changeSetMarkdown({ files }: ChangeSet, shortId: (id: string) => string): string {
  const groups = groupsOf(files).map((group) => ({
    title: group.session?.title ?? NO_SESSION,
    facts: [...(group.session ? [agentLabel(group.session.agent), shortId(group.session.id)] : []), totalsOf(group)],
    prompts: group.prompts.map((text) => ({ text })),
    rows: group.files.map((part) => ({ label: part.file.label, lines: linesOf(part.share), notes: notesOf(part) })),
  }));
  const sections = maskSecrets(groups).value.map(({ title, facts, prompts, rows }) =>
    paragraphs(
      `### ${inert(title)}`,
      inert(facts.join(" · ")),
      ...prompts.slice(0, MOST_PROMPTS).map(({ text }) => `> “${inert(text)}”`),
      prompts.length > MOST_PROMPTS && `And ${plural(prompts.length - MOST_PROMPTS, "more prompt")}.`,
      [
        "| File | Lines | Notes |\n| --- | ---: | --- |",
        ...rows.map(({ label, lines, notes }) => `| ${inert(label)} | ${lines} | ${inert(notes)} |`),
      ].join("\n"),
    ),
  );
  return paragraphs("## Changes by session", ...sections, sections.length === 0 && "Nothing has changed.");
}
