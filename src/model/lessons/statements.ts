// What a sentence forbids, asks for or says to fail, as words that another sentence may share.
import { isMereApproval } from "../prompts";
import * as english from "./english";
import type { Stance } from "./lesson";

export interface Word {
  typed: string;
  /** In lower case, without the punctuation around it. */
  plain: string;
  /** The same for the forms of one word. Empty if it means nothing by itself. */
  term: string;
}

export interface Statement {
  stance: Stance;
  /** The same for statements that say the same. */
  key: string;
  /** Its clause, from the first word that a heading needs. */
  words: Word[];
  /** How many of those words a heading needs at least. */
  needed: number;
  /** The terms of the clauses after it. */
  later?: string[];
}

const CLAUSE_END = /[,;]\s+|\s+[-–—+]+\s+|\.{2,}\s+|\s+\(|\s+(?:and|but|then)\s+|\s+\/\s+/i;
/** An object of more words is most likely not one. */
const LONGEST_OBJECT = 4;
const SHORTEST_REPEAT = 8;

function stemOf(word: string): string {
  const singular = word.replace(/(?<=...)ies$/, "y").replace(/(?<=.[^s])s$/, "");
  const bare = singular.replace(/(?<=...)(?:ing|ed|ion|e)$/, "").replace(/(?<=..)(.)\1$/, "$1");
  const synonym = english.SYNONYMS.get(word);
  return synonym ? stemOf(synonym) : bare;
}

const stemsOf = (words: ReadonlySet<string>) => new Set([...words].map(stemOf));
const MAKE = stemOf("make");
const LIGHT = stemsOf(english.LIGHT_VERBS);
const TASKS = stemsOf(english.TASK_VERBS);

function wordsOf(clause: string): Word[] {
  // "Team:Core" is written for "Team: Core". Nothing else is split, so that a secret stays whole for the mask.
  return clause.split(/\s+|(?<=^\p{Lu}\p{Ll}+:|\s\p{Lu}\p{Ll}+:)(?=\p{Lu}\p{Ll}+\W*(?:\s|$))/u).flatMap((typed) => {
    const plain = typed
      .toLowerCase()
      .replaceAll("’", "'")
      .replace(/^[^\p{L}\p{N}]+|[^\p{L}\p{N}]+$/gu, "");
    const isEmpty = english.DETERMINERS.has(plain) || english.FUNCTION_WORDS.has(plain) || /^\d+$/.test(plain);
    return plain ? { typed, plain, term: isEmpty ? "" : stemOf(plain) } : [];
  });
}

const textOf = (words: readonly Word[]) => words.map(({ plain }) => plain).join(" ");

/** How many words there are up to the end of the pattern's match, or none. */
function wordsThrough(pattern: RegExp, words: readonly Word[]): number {
  const match = pattern.exec(textOf(words));
  return match ? match.input.slice(0, match.index + match[0].length).split(" ").length - 1 : 0;
}

/** The place of the last word of what a verb acts on: "tests" in "add some integration tests for this". */
function objectAfter(words: readonly Word[], verb: number): number | undefined {
  let first = verb + 1;
  if (words[first]?.plain.endsWith("ly") && !words[first + 1]?.term) first++;
  if (english.TOWARDS.has(words[first]?.plain ?? "")) first++;
  while (english.DETERMINERS.has(words[first]?.plain ?? "")) first++;
  let end = first;
  // A participle begins something else: "reply to the comments, naming the commit".
  const isParticiple = (at: number) => at > first && words[at]?.plain.endsWith("ing") && words[at + 1] !== undefined;
  while (words[end]?.term && !isParticiple(end)) end++;
  return end > first && end - first <= LONGEST_OBJECT ? end - 1 : undefined;
}

const isVague = (word: Word | undefined) => !word?.term || english.VAGUE.has(word.plain);

function prohibition(clause: Word[], verb: number): Statement[] {
  // "I did not say" and "avoid" are only ways to say "don't".
  const words = clause.map((word, at) => (at < verb ? { ...word, term: "" } : word));
  const action = words[verb]?.term ?? "";
  const object = objectAfter(words, verb);
  const statement = (key: string, last: number): Statement => ({ stance: "forbade", key, words, needed: last + 1 });
  if (!action || TASKS.has(action)) return [];
  const isTelling = !LIGHT.has(action) && !isVague(words[verb]);
  if (object === undefined || isVague(words[object])) return isTelling ? [statement(action, verb)] : [];
  // In "avoid code duplication", the last word is the deed.
  if (!isTelling && !LIGHT.has(action)) return [statement(words[object]?.term ?? "", object)];
  return [statement(`${action} ${words[object]?.term ?? ""}`, object)];
}

function request(words: Word[]): Statement[] {
  const [first, second] = words;
  // "Add this case" is about one thing, and no habit.
  if (!first || second?.plain === "sure" || english.POINTING.has(second?.plain ?? "")) return [];
  const verb = english.MAKING.has(first.plain) ? MAKE : first.term;
  if (!verb || TASKS.has(verb)) return [];
  const isLight = verb === MAKE || LIGHT.has(verb);
  const statement = (rest: string, last: number): Statement => ({
    stance: "asked",
    key: `${verb} ${rest}`,
    words: words.with(0, { ...first, term: verb }),
    needed: last + 1,
  });
  const object = objectAfter(words, 0);
  const target = object === undefined || isVague(words[object]) ? undefined : words[object]?.term;
  const asked = target && object ? [statement(target, object)] : [];
  // An order of work is a habit, whatever it is applied to: "rebase first".
  const order = isLight ? target && `${target} first` : "first";
  return order && words.at(-1)?.plain === "first" ? [...asked, statement(order, words.length - 1)] : asked;
}

/** "lint is failing", but not a longer story in which something fails. */
function complaint(words: Word[]): Statement[] {
  const subject = words.slice(0, wordsThrough(/ (?=(?:is|are|still|keeps?|now|fail\w*|broken)\b)/, words));
  const named = subject.filter(({ plain }) => !english.DETERMINERS.has(plain));
  if (named.length > LONGEST_OBJECT || named.some(({ term }) => !term) || isVague(named.at(-1))) return [];
  const fails = words.findIndex(({ plain }, at) => at >= subject.length && /^(?:fail|broken)/.test(plain));
  return [{ stance: "reported", key: named.map(({ term }) => term).join(" "), words, needed: fails + 1 }];
}

/** Its words after a list's mark and a preamble. */
function openingOf(text: string): Word[] {
  const words = wordsOf(text.replace(/^\s*\d{1,2}[.)]\s+/, ""));
  return words.slice(wordsThrough(english.PREAMBLE, words));
}

function statementsOfClause(clause: string, isQuestion: boolean): Statement[] {
  const words = openingOf(clause);
  const forbidding = wordsThrough(english.PROHIBITION, words);
  if (/^do (?:i|we|you|they)\b/.test(textOf(words))) return [];
  // "Don't we have one?" forbids nothing, since no verb follows.
  if (forbidding > 0) return prohibition(words, forbidding);
  if (!isQuestion && english.FAILS.test(textOf(words))) return complaint(words);
  const asking = wordsThrough(english.REQUEST, words);
  if (asking === 0 && isQuestion) return [];
  const alternative = wordsThrough(english.ALTERNATIVE, words);
  const forbidden = alternative > 0 ? prohibition(words.slice(alternative - 2), 2) : [];
  const isRequest = asking > 0 || english.IMPERATIVES.has(words[0]?.plain ?? "");
  return isRequest ? [...request(words.slice(asking)), ...forbidden] : [];
}

export function statementsOf(sentence: string): Statement[] {
  const clauses = sentence.split(CLAUSE_END);
  // What follows "if" holds only in that case, and a heading without the case would not be true.
  const supposing = clauses.findIndex((clause) => english.SUPPOSES.test(clause.toLowerCase()));
  const plain = supposing < 0 ? clauses : clauses.slice(0, supposing);
  const isQuestion = sentence.includes("?") && !english.REQUEST.test(textOf(openingOf(sentence)));
  return plain.flatMap((clause, at) => {
    const later = wordsOf(plain.slice(at + 1).join(" ")).map(({ term }) => term);
    return statementsOfClause(clause, isQuestion).map((statement) => ({ ...statement, later }));
  });
}

/** A sentence as a whole, which takes no knowledge of its language. */
export function verbatim(sentence: string): Statement[] {
  const words = wordsOf(sentence);
  const telling = words.filter((word) => !isVague(word) && !TASKS.has(word.term));
  const isTelling = textOf(telling).length >= SHORTEST_REPEAT || /\p{Lo}{4}/u.test(sentence);
  if (!isTelling || /[?？]/.test(sentence) || isMereApproval(sentence)) return [];
  return [{ stance: "repeated", key: textOf(words), words, needed: words.length }];
}
