// How English words a request, a prohibition and a complaint. Nothing here names a project's topic.
import { wordSet } from "../prompts";

const anyOf = (...phrases: string[]) => `(?:${phrases.join("|")})`;

/** Words with which a clause may begin before it says anything. */
export const PREAMBLE = new RegExp(
  `^(?:${anyOf(
    "ok(?:ay)?|yes|yeah|yep|yup|no(?! need)|nope|nah|hm+|um+|oh|ah|well|cool|great|sorry|wait|again",
    "and|but|then|so|now|also|just|maybe|actually|first|please|pls|definitely|i think|i said|i told you(?: to)?",
  )} )+`,
);

/** What comes before the verb of a request. A bare imperative has none. */
export const REQUEST = new RegExp(
  `^${anyOf(
    "(?:can|could|would|will) (?:you|we)",
    "let'?s",
    "(?:we|you) (?:just )?(?:should|must|need to|have to|forgot to)",
    "i(?:'d| would)? (?:like|want)(?: you)? to",
    "(?:remember|make sure|be sure|(?:don'?t|do not|never) forget) to",
    "always",
  )} (?:(?:also|please|just|now|maybe|always|definitely|first) )*`,
);

/** What comes before the thing that is not to be done, at the start of a clause. */
export const PROHIBITION = new RegExp(
  `^${anyOf(
    "(?:don'?t|do not|never)(?! forget| mind)(?: ever)?",
    "(?:let'?s|(?:can|could) (?:you|we)(?: please)?) (?:not|stop|avoid)",
    "stop(?= \\S+ing\\b)|avoid|no need to",
    "(?:we|you) (?:shouldn'?t|should (?:not|never)|mustn'?t|must (?:not|never)|don'?t (?:need|have) to)",
    "i (?:didn'?t|did not|never) (?:say|said|ask|asked|tell|told)(?: you)?(?: to| for)?",
    "i (?:don'?t|do not) want you to",
    "(?:i said |i told you )?not to",
  )} `,
);

/** The same, anywhere in a clause: "use the helper instead of copying it". */
export const ALTERNATIVE = /\b(?:instead of|rather than) (?=\S+ing\b)/;

/** What follows the thing that is said to fail. */
export const FAILS = / (?:(?:is|are|still|keeps?|now) )*(?:fail(?:s|ed|ing)?|broken)(?: (?:now|again|still))*$/;

/** Wording by which a request shows that the agent should have known. */
export const REPROACH =
  /^(?:no|nope|nah|wait)\b|\b(?:instead|always|remember to|make sure|forgot|i (?:said|told you)|should have)\b/i;

/** A sentence that only supposes something asks for nothing. */
export const SUPPOSES = /\b(?:if|when|unless|whether|let'?s say|suppose)\b/;

/** Verbs that mean the same before an object: "add a test", "write a test". */
export const MAKING = wordSet("do add write create make open raise file log cut");
export const SYNONYMS = new Map([
  ["respond", "reply"],
  ["delete", "remove"],
  ["prefer", "use"],
  ["execute", "run"],
]);

/** Verbs that say nothing without their object. */
export const LIGHT_VERBS = wordSet(
  "add write create make open raise file log cut use run change remove put set keep leave touch edit update call " +
    "include start move import read",
);

/** Without "please" or the like, only these begin a request. Any other first word may be a noun. */
export const IMPERATIVES = wordSet(
  [...LIGHT_VERBS].join(" ") +
    " do ask commit push pull merge rebase squash branch test lint format build install reply respond answer delete " +
    "prefer execute follow stick reuse document rename split sort wrap mention reference link pin bump sign",
);

/** Verbs with which a person hands out the next task, or only talks. What follows them is no habit. */
export const TASK_VERBS = wordSet(
  "go get have be see look take give show tell explain think know say let try check double review fix address " +
    "implement continue proceed work worry need want like find figure investigate discuss talk help list finish " +
    "handle tackle understand care seem",
);

/** Words that carry no meaning by themselves. Each ends the object of a verb, unless it comes first. */
export const DETERMINERS = wordSet(
  "a an the some any all each every both our your my its their this that these those me us new more another other " +
    "one two few own same simple quick small proper real up out down",
);
export const FUNCTION_WORDS = wordSet(
  "i we you he she it they them it's that's there there's here i'm i've i'd i'll we're we've you're you've what what's " +
    "which who why how where when if is are was were be been being am do does did has have had can could should " +
    "would will may might must not no don't doesn't didn't isn't aren't can't won't to of in on at for from with " +
    "without by as about into onto over off than like so or and but because since before after while until via " +
    "too also just only now then again please yet still even very really well first back yes ok okay right instead",
);

export const POINTING = wordSet("this that these those");

/** They lead from a verb to its object: "reply to the comment". */
export const TOWARDS = wordSet("to on onto from off");

/** Objects that could be anything. */
export const VAGUE = wordSet(
  "thing things stuff anything something everything nothing change changes code file files part way time rest " +
    "option options fix fixes line lines work much many lot bit",
);
