// What a person said in the course of a session, sentence by sentence.
import type { Facts } from "../facts";
import { EXCERPT_LENGTH } from "../prompts";
import type { LessonMoment, Occasion } from "./lesson";

/** One of a session's own events. */
export interface Step {
  row: number;
  facts: Facts;
  moment: LessonMoment;
}

export interface Remark extends LessonMoment {
  occasion: Occasion;
  sentences: string[];
}

/** A longer prompt is a plan, a log or another's review. */
const LONGEST_TYPED = 2 * EXCERPT_LENGTH;
/** Code, quotations and what a terminal or an agent printed. */
const NOT_TYPED = /```[^]*?(?:```|(?![^]))|^\s*[>$❯⏺⎿+|#].*$/gmu;
/** What follows is someone else's words. */
const CITED = /(?<=\b(?:this|these|following|feedback|review|says?|said|wrote):)\s[^]*/i;
/** Nobody types a passage of this length twice alike. */
const TEMPLATE_LENGTH = 60;

function sentencesIn({ excerpt = "", input = 0 }: Facts): string[] {
  if (input > LONGEST_TYPED) return [];
  const sentences = excerpt
    .replace(NOT_TYPED, "\n")
    .replace(CITED, "")
    .split(/\n|(?<=[^\d\s.][.!?]+)\s+|(?<=[。！？])/u)
    .map((sentence) => sentence.replace(/\s+/g, " ").trim())
    .filter(Boolean);
  // The excerpt ends within its last sentence, which may go on to say the opposite.
  return input > EXCERPT_LENGTH ? sentences.slice(0, -1) : sentences;
}

/** Without the first prompt, which sets the task and corrects nothing. */
export function remarksOf(steps: readonly Step[]): Remark[] {
  const remarks: Remark[] = [];
  let occasion: Occasion | undefined;
  for (const { facts, moment } of steps) {
    if (facts.kind === "prompt" || facts.kind === "feedback") {
      if (occasion) remarks.push({ ...moment, occasion, sentences: sentencesIn(facts) });
      occasion &&= "prompt";
    } else if (facts.outcome === "rejected") {
      occasion = "rejection";
    } else if (facts.subagent !== undefined) {
      continue;
    } else if (facts.kind === "interruption") {
      if (occasion !== "rejection") occasion = "interruption";
    } else if (facts.kind === "reply" || facts.kind === "tool") {
      occasion = "prompt";
    }
  }
  return remarks;
}

/** Leaves out a long sentence, or a long pair of sentences, where it comes again word for word, but for its ids. */
export function withoutTemplates(remarks: readonly Remark[]): Remark[] {
  const seen = new Set<string>();
  return remarks.map((remark) => {
    const all = remark.sentences;
    const passagesAt = (at: number) =>
      [all.slice(at, at + 1), all.slice(at, at + 2), all.slice(Math.max(0, at - 1), at + 1), all]
        .map((some) => some.join(" ").replace(/\S*\d\S*/g, "N"))
        .filter((passage) => passage.length >= TEMPLATE_LENGTH);
    const sentences = all.filter((_, at) => !passagesAt(at).some((passage) => seen.has(passage)));
    for (const passage of all.flatMap((_, at) => passagesAt(at))) seen.add(passage);
    return { ...remark, sentences };
  });
}
