// What the person wanted of an edit, in their words. A prompt that only points back is followed to what it means.
import { type NamedOption, namedOptions } from "../choices/choices";
import { type Option, withoutMarkdown } from "../choices/options";
import type { QuestionAnswer } from "../events";
import { referencesIn } from "../choices/references";
import { EXCERPT_LENGTH, isContinuation, isMereApproval, planExcerpt, promptExcerpt } from "../prompts";
import { clip, oneLine } from "../text";
import { closestPassage, passagesOf, quoteOf, textOf } from "./passages";
import { termsOf, type Topic } from "./topic";

/** One thing that the person said. What surrounds it is read only if it is needed. */
export interface Request {
  text: string;
  /** The proposal or plan that it agreed to. */
  approves?: string;
  /** It answers a call that asked for permission, and was not typed as a prompt. */
  isFeedback: boolean;
  /** It is feedback on a call that neither edits nor plans, and may have nothing to do with the task. */
  isAside: boolean;
  /** The agent's reply before it, or the plan that it was asked to approve. */
  proposal: () => string | undefined;
  /** What the person answered to the agent's questions after it, until the next request or the edit. */
  answers: () => QuestionAnswer[];
}

const LONGEST = { opening: 200, passage: 260, option: 280, answer: 200 };
const MOST_ANSWERS = 2;
const MOST_POINTS = 6;
/** An idea from further back may have been dropped since, however well its words fit. The first request sets the task. */
const MOST_REQUESTS_BACK = 4;
const MOST_REPLIES_BACK = 10;
/** How close to the edit a passage of a long prompt must be, to be quoted beside its opening. */
const LEAST_CLOSENESS = 1.5;
/** A prompt with fewer telling words than this, such as "can you double check again?", does not say what it is about. */
const FEWEST_TERMS = 4;
/** Of several options or answers, one is left out if another is this much closer to the edit. */
const CLEARLY_CLOSER = 1.5;
/** An older request is taken for the task, in place of the last that says something, only if it is this much closer. */
const FAR_CLOSER = 2.5;
/** A prompt that shares nothing with the edit may be an aside. An earlier one that is this close is then the task. */
const CLOSE_TASK = 2;
/** Such a prompt is one turn of a discussion, unless it is long. */
const GOES_ON =
  /^\W*(?:yes|yeah|yep|yup|no|nope|ok|okay|sure|right|and|but)\b|\b(?:those|these|them|again|same)\b|\b(?:this|that|it|too)(?:\W*$|[,.?!]| (?:is|to|too|for|in)\b)/i;
const PATH = /(?<!\S)\S*\/\S*/g;
const FEWEST_TERMS_GOING_ON = 10;

/** At most `most` characters, ending with a sentence if one ends in their second half, else with a word. */
function openingOf(text: string, most: number): string {
  if (text.length <= most) return text;
  const start = text.slice(0, most);
  const sentenceEnd = Math.max(...[". ", "? ", "! "].map((end) => start.lastIndexOf(end)));
  if (sentenceEnd > most / 2) return `${start.slice(0, sentenceEnd + 1)} …`;
  return start.includes(" ", most / 2) ? `${start.slice(0, start.lastIndexOf(" "))} …` : clip(text, most);
}

/** Of a prompt that lists several points, the first must not pass for the reason of all the work. */
function pointsOf(text: string, topic: Topic): string | undefined {
  const passages = passagesOf(text);
  const first = passages.findIndex(({ items }) => items.length > 0);
  const end = passages.findIndex(({ opening }, at) => at > first && opening !== "");
  const points = passages.slice(first, end < 0 ? undefined : end).flatMap(({ items }) => items);
  if (first < 0 || points.length < 2 || points.length > MOST_POINTS) return undefined;
  const closest = closestOf(points, (point) => point, topic, FAR_CLOSER);
  const meant = closest.length === 1 ? closest : points;
  return meant.map((point) => openingOf(point, Math.floor(EXCERPT_LENGTH / meant.length))).join(" · ");
}

/** A short prompt whole. Of a long one, such as a plan or a pasted review, its opening and the part about this edit. */
function quoted(text: string, topic: Topic, excerpt = promptExcerpt(text)): string {
  // A heading's line has no full stop to part it from the next.
  const beginning = oneLine(excerpt.replace(/^(\S[^\n]{0,100}[^\s.:?!,])\n(?=\S)/u, "$1 — "), EXCERPT_LENGTH);
  if (text.length <= EXCERPT_LENGTH) return beginning;
  const points = /^[-*•] /.test(beginning) ? pointsOf(text, topic) : undefined;
  if (points) return points;
  const opening = openingOf(beginning, LONGEST.opening).replace(/ ?…$/, "");
  const isInOpening = (words: string) => withoutMarkdown(opening).includes(words.slice(0, 40));
  const passages = passagesOf(text).map((one) =>
    one.items.length > 0 && isInOpening(one.opening) ? { ...one, opening: "" } : one,
  );
  // After a pasted log or review, the person's own question comes last.
  const question = passages
    .slice(-1)
    .map(textOf)
    .find((last) => last.includes("?"));
  const passage = closestPassage(passages, topic, LEAST_CLOSENESS) ?? question;
  const part = passage && quoteOf(passage, topic, LONGEST.passage).replace(/^…/, "");
  return !part || isInOpening(part) ? beginning : `${opening} … ${part}`;
}

/** Those that are about as close to the edit as the closest: all of them, if nothing tells them apart. */
function closestOf<T>(
  items: readonly T[],
  textOfItem: (item: T) => string,
  topic: Topic,
  factor = CLEARLY_CLOSER,
): T[] {
  const all = items.map((item) => termsOf(textOfItem(item)));
  const tellsApart = ([term]: [string, number]) => !all.every((terms) => terms.has(term));
  const scores = all.map((terms) => topic.relevance(new Map([...terms].filter(tellsApart))));
  const best = Math.max(...scores);
  return items.filter((_, at) => best < LEAST_CLOSENESS || (scores[at] ?? 0) * factor > best);
}

/** An option's first paragraph, or the titles of several. */
function optionsText([only, ...others]: readonly Option[]): string | undefined {
  if (!only) return undefined;
  if (others.length > 0) return oneLine([only, ...others].map(({ title }) => title).join("; "), LONGEST.option);
  const [first] = passagesOf(only.text);
  const title = only.title.replace(/^\d\d?[.)] /, "");
  const opening = first && textOf(first);
  return oneLine(opening?.includes(title.slice(-20)) ? opening : title, LONGEST.option);
}

/** Of the options that a prompt names, those that the edit is about. */
function optionsMeant(request: Request, earlier: readonly Request[], topic: Topic): Option[] {
  const isClose = ({ text }: Option) => topic.relevance(topic.termsIn(text)) >= LEAST_CLOSENESS;
  const closest = (options: readonly NamedOption[]) => closestOf(options, ({ text }) => text, topic);
  // One edit may carry out several, and the titles of all say less but never mislead.
  const closestChosen = (options: readonly NamedOption[]) => closestOf(options, ({ text }) => text, topic, FAR_CLOSER);
  const named = namedOptions(request.proposal() ?? "", request.text);
  const chosen = named.filter(({ isChosen }) => isChosen);
  if (isMereApproval(request.text) && chosen.length > 0) return closestChosen(chosen);
  // A longer prompt may also name options that it turns down, or that have nothing to do with this edit.
  const fitting = closest(named).filter(isClose);
  if (chosen.some(isClose) && fitting.every(({ isChosen }) => isChosen)) return closestChosen(chosen);
  if (fitting.length > 0 && fitting.length < named.length) return fitting;
  if (chosen.some(isClose)) return closest(chosen).filter(isClose);
  // People work through a list over many turns.
  for (const { proposal } of referencesIn(request.text).length > 0 ? earlier.slice(-MOST_REPLIES_BACK).reverse() : []) {
    const found = namedOptions(proposal() ?? "", request.text).filter((one) => one.isChosen && isClose(one));
    if (found.length > 0) return closest(found);
  }
  return [];
}

const pointsBack = ({ text, approves }: Request) => approves !== undefined || isMereApproval(text);

/** What a request points at, if it does. */
function meaningOf(request: Request, requests: readonly Request[], topic: Topic): string | undefined {
  const { isFeedback, approves } = request;
  if (isFeedback && approves) {
    const plan = request.proposal();
    return plan ? quoted(plan, topic, planExcerpt(plan)) : approves;
  }
  const options = optionsMeant(request, requests.slice(0, requests.indexOf(request)), topic);
  return optionsText(options) ?? (approves && oneLine(approves, LONGEST.option));
}

/** How many telling words it has. A path only says where to look. */
const sizeOf = ({ text }: Request, topic: Topic) => topic.termsIn(text.slice(0, EXCERPT_LENGTH).replace(PATH, "")).size;

const standsAlone = (request: Request, topic: Topic) =>
  !pointsBack(request) &&
  sizeOf(request, topic) >=
    (GOES_ON.test(request.text.slice(0, EXCERPT_LENGTH)) ? FEWEST_TERMS_GOING_ON : FEWEST_TERMS);

function closenessOf({ text }: Request, topic: Topic): number {
  return Math.max(0, ...passagesOf(text).map((passage) => topic.closeness(textOf(passage))));
}

/** The closest to the edit, and of equally close ones the newest. */
function closestRequest(requests: readonly Request[], topic: Topic): { request?: Request; closeness: number } {
  return requests.reduce<ReturnType<typeof closestRequest>>(
    (best, request) => {
      const closeness = closenessOf(request, topic);
      return closeness >= best.closeness ? { request, closeness } : best;
    },
    { closeness: 0 },
  );
}

/** The earlier request that set the work going, if the last one does not say what that is. */
function taskBefore(last: Request, earlier: readonly Request[], topic: Topic): Request | undefined {
  const previous = earlier.at(-1);
  const isTelling = (request: Request) => !pointsBack(request) && sizeOf(request, topic) >= FEWEST_TERMS;
  // A proposal answers the prompt just before it. A plan may have taken many turns.
  if (pointsBack(last) && !last.isFeedback && previous && isTelling(previous)) return previous;

  // "Let's tackle #10" is about that item, not about whatever was asked before.
  if (!pointsBack(last) && referencesIn(last.text).length > 0 && !standsAlone(last, topic)) return undefined;

  const isVague = !standsAlone(last, topic);
  const own = pointsBack(last) ? 0 : closenessOf(last, topic);
  if (own >= (isVague ? CLOSE_TASK * CLEARLY_CLOSER : 1)) return undefined;
  const closest = closestRequest(
    earlier
      .filter((request) => standsAlone(request, topic))
      .filter((_, at, { length }) => at === 0 || at >= length - MOST_REQUESTS_BACK),
    topic,
  );
  if (!isVague) return closest.closeness >= CLOSE_TASK * CLEARLY_CLOSER ? closest.request : undefined;

  const nearest =
    earlier.findLast((request) => standsAlone(request, topic)) ?? earlier.findLast((request) => !pointsBack(request));
  const closeness = nearest ? closenessOf(nearest, topic) : 0;
  if (closest.closeness >= Math.max(LEAST_CLOSENESS, closeness * FAR_CLOSER)) return closest.request;
  // With no word in common, only the request just before can be taken for the task.
  return closeness > 0 || nearest === previous ? nearest : undefined;
}

function answerLines(requests: readonly Request[], topic: Topic): string[] {
  const answers = requests.flatMap((request) => request.answers());
  const whole = ({ question, answer, meaning = "" }: QuestionAnswer) => `${question} ${answer} ${meaning}`;
  const meant = closestOf(answers, whole, topic);
  if (meant.length > MOST_ANSWERS) return [];
  return meant.map(
    ({ question, answer }) => `${oneLine(question, LONGEST.answer)} → ${oneLine(answer, LONGEST.answer)}`,
  );
}

/** One line for each thing said, oldest first. `all` are those that came before the edit, in order. */
export function askOf(all: readonly Request[], topic: Topic): string | undefined {
  const requests = all.filter((request) => !request.isAside || closenessOf(request, topic) >= LEAST_CLOSENESS);
  const last = requests.at(-1);
  if (!last) return undefined;
  const task = taskBefore(last, requests.slice(0, -1), topic);
  // A mere "continue" stands for the request before it.
  const chosen = isContinuation(last.text) ? requests.findLast(({ text }) => !isContinuation(text)) : last;
  const said = [...new Set([task, chosen ?? last])].filter((request) => request !== undefined);
  const lines = [
    ...said.map((request) => {
      const meaning = meaningOf(request, requests, topic);
      return meaning ? `${oneLine(request.text, LONGEST.opening)} → ${meaning}` : quoted(request.text, topic);
    }),
    ...answerLines(requests.slice(pointsBack(last) && task ? requests.indexOf(task) : -1), topic),
  ];
  return lines.filter(Boolean).join("\n") || undefined;
}
