// What the person wanted of an edit, in their words. A prompt that only points back is followed to what it means.
import { type NamedOption, namedOptions } from "../choices/choices";
import type { QuestionAnswer } from "../choices/question-answers";
import { isContinuation, isMereApproval, promptExcerpt } from "../prompts";
import { oneLine } from "../text";
import { closestPassage, passagesOf, quoteOf, textOf } from "./passages";
import { termsOf, type Topic } from "./topic";

/** One thing that the person said. What surrounds it is read only if it is needed. */
export interface Request {
  text: string;
  /** The proposal or plan that it agreed to. */
  approves?: string;
  /** The agent's reply before it. */
  reply: () => string | undefined;
  /** What the person answered to the agent's questions after it, until the next request or the edit. */
  answers: () => QuestionAnswer[];
}

const LONGEST = { prompt: 300, opening: 160, passage: 260, option: 280, answer: 200 };
const MOST = { options: 3, answers: 2, requestsBack: 12 };
/** How close to the edit a passage of a long prompt must be, to be quoted beside its opening. */
const LEAST_CLOSENESS = 1.5;
/** A prompt with fewer telling words than this, such as "can you double check again?", does not say what it is about. */
const FEWEST_TERMS = 4;
/** An earlier request is preferred to a later one only if it is this much closer to the edit. */
const CLEARLY_CLOSER = 1.5;

/** A short prompt whole. Of a long one, such as a plan or a pasted review, its opening and the part about this edit. */
function quoted(text: string, topic: Topic): string {
  const excerpt = promptExcerpt(text);
  if (text.length <= LONGEST.prompt) return oneLine(excerpt, LONGEST.prompt);
  const passage = closestPassage(passagesOf(text), topic, LEAST_CLOSENESS);
  const opening = oneLine(excerpt, LONGEST.opening);
  const part = passage && quoteOf(passage, topic, LONGEST.passage);
  if (!part || oneLine(excerpt, LONGEST.prompt).includes(part.slice(0, 40))) return oneLine(excerpt, LONGEST.prompt);
  return `${opening.replace(/…$/, "")} … ${part.replace(/^…/, "")}`;
}

/** Those that are about as close to the edit as the closest: all of them, if nothing tells them apart. */
function closestOf<T>(items: readonly T[], textOfItem: (item: T) => string, topic: Topic): T[] {
  const scores = items.map((item) => topic.relevance(termsOf(textOfItem(item))));
  const best = Math.max(...scores);
  return items.filter((_, at) => best < LEAST_CLOSENESS || (scores[at] ?? 0) * CLEARLY_CLOSER > best);
}

function optionsText(options: readonly NamedOption[], topic: Topic): string {
  const chosen = options.filter(({ isChosen }) => isChosen);
  const meant = closestOf(chosen, ({ text }) => text, topic);
  const [only, another] = meant;
  if (!only || another) return oneLine(meant.map(({ title }) => title).join("; "), LONGEST.option);
  const [first] = passagesOf(only.text);
  const opening = first && textOf(first);
  return oneLine(opening?.includes(only.title.slice(-20)) ? opening : only.title, LONGEST.option);
}

const pointsBack = ({ text, approves }: Request) => approves !== undefined || isMereApproval(text);

/** What a request points at, if it does. */
function meaningOf(request: Request, topic: Topic): string | undefined {
  if (isContinuation(request.text)) return undefined;
  const options = optionsText(namedOptions(request.reply() ?? "", request.text), topic);
  return options || (request.approves && oneLine(request.approves, LONGEST.option));
}

function requestLine(request: Request, topic: Topic): string {
  const meaning = meaningOf(request, topic);
  return meaning ? `${oneLine(request.text, LONGEST.opening)} → ${meaning}` : quoted(request.text, topic);
}

const standsAlone = (request: Request) => !pointsBack(request) && termsOf(request.text).size >= FEWEST_TERMS;

function closenessOf({ text }: Request, topic: Topic): number {
  return Math.max(0, ...passagesOf(text).map((passage) => topic.closeness(textOf(passage))));
}

/** The request that a vague one goes on from: the last that says something, unless an older one clearly fits better. */
function taskAmong(earlier: readonly Request[], topic: Topic): Request | undefined {
  const recent = earlier.slice(-MOST.requestsBack);
  const telling = recent.filter((request) => standsAlone(request) || Boolean(meaningOf(request, topic)));
  let best = telling.pop() ?? recent.findLast((request) => !pointsBack(request));
  if (!best || pointsBack(best)) return recent.findLast(standsAlone) ?? best;
  let bar = Math.max(LEAST_CLOSENESS, closenessOf(best, topic)) * CLEARLY_CLOSER;
  for (const request of telling.filter(standsAlone).reverse()) {
    const closeness = closenessOf(request, topic);
    if (closeness <= bar) continue;
    best = request;
    bar = closeness * CLEARLY_CLOSER;
  }
  return best;
}

function answerLines(requests: readonly Request[], topic: Topic): string[] {
  const answers = requests.flatMap((request) => request.answers());
  const whole = ({ question, answer, meaning = "" }: QuestionAnswer) => `${question} ${answer} ${meaning}`;
  const meant = closestOf(answers, whole, topic);
  if (meant.length > MOST.answers) return [];
  return meant.map(
    ({ question, answer }) => `${oneLine(question, LONGEST.answer)} → ${oneLine(answer, LONGEST.answer)}`,
  );
}

/** One line for each thing said, oldest first. `requests` are all that came before the edit, in order. */
export function askOf(requests: readonly Request[], topic: Topic): string | undefined {
  const last = requests.at(-1);
  if (!last) return undefined;
  const task = standsAlone(last) ? undefined : taskAmong(requests.slice(0, -1), topic);
  const lines = [
    ...(task ? [requestLine(task, topic), ...answerLines(requests.slice(requests.indexOf(task), -1), topic)] : []),
    ...(task && isContinuation(last.text) ? [] : [requestLine(last, topic)]),
    ...answerLines([last], topic),
  ];
  return lines.filter(Boolean).join("\n") || undefined;
}
