// Groups what a person said in several sessions, under a heading in their own words.
import { groupBy, sumOf } from "../collections";
import { compareText } from "../text";
import { REPROACH } from "./english";
import { type Correction, FEWEST_SESSIONS, MOST_MOMENTS, type Quote } from "./lesson";
import { type Remark, withoutTemplates } from "./remarks";
import { type Statement, statementsOf, verbatim, type Word } from "./statements";

interface Said extends Statement {
  quote: Quote;
  /** The person was putting the agent right, not just asking. */
  corrects: boolean;
}

/** What was never said as a correction may be the next task, unless it is asked for in this many sessions. */
const HABIT_SESSIONS = 5;
/** A single "it fails" is news, and two may be chance. */
const COMPLAINT_SESSIONS = 3;
const CORRECTION_WEIGHT = 3;

function saidIn({ sentences, ...remark }: Remark): Said[] {
  return sentences.flatMap((text) => {
    const hasStopped = remark.occasion !== "prompt";
    const found = statementsOf(text);
    return (found.length === 0 && hasStopped ? verbatim(text) : found).map((statement) => ({
      ...statement,
      quote: { ...remark, text },
      corrects: hasStopped || statement.stance !== "asked" || REPROACH.test(text),
    }));
  });
}

const countSessions = (group: readonly Said[]) => new Set(group.map(({ quote }) => quote.sessionId)).size;
const countCorrected = (group: readonly Said[]) => countSessions(group.filter(({ corrects }) => corrects));
const forceOf = ({ corrects, quote }: Said) => Number(corrects) + Number(quote.occasion !== "prompt");
const termsOf = ({ words, later = [] }: Said) => [...words.map(({ term }) => term), ...later].filter(Boolean);
const says = (said: Said, term: string) => termsOf(said).includes(term);

/** If most sessions go on alike, that is the lesson: "open a draft PR", not "open a PR". The others are left out. */
function narrowed(group: Said[]): Said[] {
  const least = Math.max(FEWEST_SESSIONS + 1, countSessions(group) / 2);
  let kept = group;
  const terms = [...new Set(group.flatMap(termsOf))];
  const sessionsWith = (term: string) => countSessions(group.filter((said) => says(said, term)));
  for (const term of terms.sort((a, b) => sessionsWith(b) - sessionsWith(a))) {
    const having = kept.filter((said) => says(said, term));
    if (countSessions(having) >= least && recurs(having)) kept = having;
  }
  return kept;
}

function recurs(group: readonly Said[]): boolean {
  const sessions = countSessions(group);
  const corrected = countCorrected(group);
  if (group[0]?.stance === "reported") return sessions >= COMPLAINT_SESSIONS;
  return corrected >= FEWEST_SESSIONS || sessions >= HABIT_SESSIONS;
}

/** The opening of a clause, as far as it says only what all of the group say. Undefined if that is too little. */
function headingOf({ words, needed }: Said, shared: ReadonlySet<string>): Word[] | undefined {
  const own = words.findIndex(({ term }) => term !== "" && !shared.has(term));
  if (own >= 0 && own < needed) return undefined;
  const common = own < 0 ? words : words.slice(0, own);
  const isNew = ({ term }: Word, at: number) => term !== "" && common.findIndex((word) => word.term === term) === at;
  return words.slice(0, Math.max(needed, common.findLastIndex(isNew) + 1));
}

/** The heading that says most, in the wording that was used most often. */
function bestHeaded(group: readonly Said[]): { said: Said; heading: string } | undefined {
  const terms = group.slice(0, 1).flatMap(termsOf);
  const shared = new Set(terms.filter((term) => group.every((said) => says(said, term))));
  const candidates = group.flatMap((said) => {
    const words = headingOf(said, shared);
    if (!words) return [];
    // `wordsOf` parts "Team:Core", which was typed without a space.
    const typed = words.map((word) => word.typed).join(" ");
    const heading = typed.replace(/(?<=:) (?=\S)/g, (space) => (said.quote.text.includes(typed) ? space : ""));
    if (!said.quote.text.includes(heading)) return [];
    return { said, heading: heading.replace(/[.,:;!?]+$/, ""), told: words.filter(({ term }) => term).length };
  });
  const wordings = [...groupBy(candidates, ({ heading }) => heading.toLowerCase()).values()];
  const byOpening = groupBy(group, ({ words }) => words[0]?.plain);
  const usesOfOpening = ({ said }: { said: Said }) => byOpening.get(said.words[0]?.plain)?.length ?? 0;
  wordings.sort(
    (a, b) =>
      b[0].told - a[0].told ||
      b.length - a.length ||
      usesOfOpening(b[0]) - usesOfOpening(a[0]) ||
      a[0].heading.length - b[0].heading.length,
  );
  return wordings[0]?.sort((a, b) => a.said.quote.text.length - b.said.quote.text.length)[0];
}

/** Undefined if none of the person's wordings is true of all the others. */
function correctionOf(group: readonly Said[]): Correction | undefined {
  const best = bestHeaded(group);
  if (!best) return undefined;
  const plainestFirst = group.toSorted((a, b) => forceOf(b) - forceOf(a) || a.quote.text.length - b.quote.text.length);
  const bySession = groupBy([best.said, ...plainestFirst], ({ quote }) => quote.sessionId);
  return {
    kind: "correction",
    stance: best.said.stance,
    heading: best.heading,
    sessionCount: bySession.size,
    quotes: [...bySession.values()].slice(0, MOST_MOMENTS).map(([{ quote }]) => quote),
  };
}

const weightOf = (group: readonly Said[]) =>
  sumOf([...groupBy(group, ({ quote }) => quote.sessionId).values()], (ofSession) =>
    ofSession.some(({ corrects }) => corrects) ? CORRECTION_WEIGHT : 1,
  );

/** `remarks` are oldest first, so that a template counts where it was first used. */
export function correctionsIn(remarks: readonly Remark[]): Correction[] {
  const groups = groupBy(withoutTemplates(remarks).flatMap(saidIn), ({ stance, key }) => `${stance} ${key}`);
  return [...groups]
    .filter(([, group]) => recurs(group))
    .map(([key, group]) => ({ key, group: narrowed(group) }))
    .sort((a, b) => weightOf(b.group) - weightOf(a.group) || compareText(a.key, b.key))
    .flatMap(({ group }) => correctionOf(group) ?? []);
}
