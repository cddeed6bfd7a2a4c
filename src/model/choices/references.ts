// Where a prompt points at options: "#4 and #5", "do 1-3", "option B", "the second one", "both".

export interface Reference {
  /** Labels, or places in a list counted from 1 (-1 is the last), or every option of a list of that length. */
  to: { labels: string[] } | { place: number } | { all: number | "any" };
  /** The word before the labels, in the singular, if it may say which list is meant. */
  noun?: string;
  /** It counts only if a list has that noun: "step 2" may point back, and "worktree 2" hardly does. */
  needsNoun?: boolean;
  /** False where the prompt only asks about it, or turns it down. */
  isChosen: boolean;
}

/** Further on, a prompt is mostly pasted text. */
const OPENING = 300;
const oneOf = (words: string) => `(?:${words.replaceAll(" ", "|")})`;

const TAKING = oneOf(
  "do fix with implement implementing address tackle apply take try use pick choose prefer like think integrate handle " +
    "add just only go say yes yeah yep yup ok okay sure please",
);
const DISCUSSING = oneOf("for on about regarding re at explain examine investigate is skip not except but");
const OPTION_NOUN = oneOf("option approach alternative solution issue item point suggestion number finding comment");
/** What may follow a label. Any other word is taken for a thing counted, as in "add 2 tests". */
const AFTER_LABEL = oneOf(
  "and but then first too now please pls is are seems sounds looks for as also if only instead it's i we to in",
);
const LABEL = String.raw`#?(?:\d\d?|[A-Ha-h])(?![\w'’/%=]|[.:]\w)`;
const RUN = new RegExp(
  String.raw`(?<![\w#/.'’-])${LABEL}(?:\.?(?: ?[,+&–-] ?|,? (?:and|to|through|then) )${LABEL})*`,
  "g",
);
const ENDS_LABEL = new RegExp(String.raw`^(?:\s*$|\s*[^\w\s]|\s${AFTER_LABEL}\b)`, "i");
const matches = (word: string, pattern: string) => new RegExp(`^${pattern}$`).test(word);

const REFUSES =
  /\b(?:not?|never|skip|ignore|except|without|instead of|rather than|drop|leave|all but|wrong|(?:problem|trouble|issue) with|later)\b|n['’]t\b|\bdont\b/i;
const ASKS =
  /\b(?:explain|examine|investigate|why|what|how|which|or|difference|compare|swap|elaborate|more about)\b|^\W*(?:is|are|does|do we|would)\b.*\?/i;
const ORDINALS = ["first", "second", "third", "fourth", "fifth"];
const COUNTS = ["one", "two", "three", "four", "five", "six", "seven", "eight", "nine"];
const BY_PLACE = new RegExp(
  String.raw`\b(${[...ORDINALS, "last"].join("|")}) (?:one(?=\W*$|,| please)|${OPTION_NOUN}\b(?! (?:of|in|to)\b))`,
  "i",
);
const EVERY = new RegExp(
  String.raw`(?:^\W*|\b${TAKING},? |fix for )(both|all)(?: of them| (\d\d?|${COUNTS.join("|")}))?(?: ${OPTION_NOUN}s)?(?=\W*$|,| please| then\W*$)`,
  "i",
);

const LABELS = [...Array.from({ length: 100 }, (_, number) => String(number)), ..."A B C D E F G H".split(" ")];

/** "1-3 and 5" is 1, 2, 3 and 5. */
function labelsIn(run: string): string[] {
  const whole = run
    .toUpperCase()
    .replace(/\b(\d+|[A-H]) ?(?:[–-]|TO|THROUGH) ?#?(\d+|[A-H])\b/g, (_, from: string, to: string) =>
      LABELS.slice(LABELS.indexOf(from), LABELS.indexOf(to) + 1).join(),
    );
  return whole.match(/\b(?:\d+|[A-H])\b/g) ?? [];
}

function byLabel(clause: string, { 0: run, index }: RegExpExecArray, isChosen: boolean): Reference | [] {
  const before = clause.slice(0, index);
  const after = clause.slice(index + run.length);
  const word = /([a-z]+)[,:]? ?$/i.exec(before)?.[1]?.toLowerCase();
  const noun = word?.replace(/s$/, "");
  const to = { labels: labelsIn(run) };
  if (word && matches(word, "(?:pr|prs|mr|request|ticket|all)")) return [];
  // A small letter is mostly an article.
  if (/^[a-h]/.test(run) && !/^\W*$|^[),]/.test(after)) return [];
  if (noun && matches(noun, OPTION_NOUN)) return { to, noun, isChosen };
  const standsAlone = run.startsWith("#") || ENDS_LABEL.test(after);
  if (!standsAlone) return [];
  if (word === undefined) return /^\W*$/.test(before) ? { to, isChosen } : [];
  if (matches(word, TAKING) || /\bfix for $/.test(before)) return { to, isChosen };
  if (matches(word, DISCUSSING) || run.startsWith("#")) return { to, isChosen: false };
  // "Do step 2" chooses it. "Step 2 failed" only names it.
  const isTaken = new RegExp(String.raw`\b${TAKING},? ${word} $`, "i").test(before);
  return { to, noun, needsNoun: true, isChosen: isChosen && isTaken };
}

function referencesOf(clause: string): Reference[] {
  const isChosen = !REFUSES.test(clause) && !ASKS.test(clause);
  const labelled = [...clause.matchAll(RUN)].flatMap((run) => byLabel(clause, run, isChosen));
  if (labelled.length > 0) return labelled;
  const ordinal = BY_PLACE.exec(clause)?.[1]?.toLowerCase();
  if (ordinal) return [{ to: { place: ORDINALS.indexOf(ordinal) + 1 || -1 }, isChosen }];
  const [, word, count] = EVERY.exec(clause.toLowerCase()) ?? [];
  if (word === undefined) return [];
  const stated = count === undefined ? "any" : Number(count) || COUNTS.indexOf(count) + 1;
  return [{ to: { all: word === "both" ? 2 : stated }, isChosen }];
}

export function referencesIn(prompt: string): Reference[] {
  const opening = prompt.trim().slice(0, OPENING);
  // A list of the person's own, or one that they pasted, numbers other things.
  const own = opening.split(/^\s*\d\d?[.)]\s+\S|```/m, 1)[0] ?? "";
  const clauses = own
    .replace(/`[^`]*`|"[^"]*"/g, "code")
    .split(/\n|(?<=[^\d\s][.!?;])\s|,? (?=but )|, (?=\p{L}{2})(?!and )/u);
  const references = clauses.flatMap(referencesOf);
  // "All, except the slow one" does not choose all.
  const hasException = /\b(?:except|but|skip|not|apart)\b/i.test(own);
  return references.filter(({ to }) => !("all" in to && hasException));
}
