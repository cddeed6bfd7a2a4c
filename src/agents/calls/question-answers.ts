// What a person answered to an agent's question tool. Such a call is known by its shape, whatever the tool is called.
import type { QuestionAnswer, ToolCall } from "../../model/events";
import { present } from "../../model/text";

type Fields = Record<string, unknown>;
type Question = Fields & { question: string };

const MOST_QUESTIONS = 20;
const LONGEST_OUTPUT = 100_000;

const fieldsOf = (value: unknown) => (typeof value === "object" && value !== null ? (value as Fields) : {});
const itemsOf = (value: unknown): unknown[] => (Array.isArray(value) ? value : []);
const isQuestion = (fields: Fields): fields is Question => typeof fields.question === "string";

/** From `"Which?"="This", "When?"="Now". You can now continue…`, in which quotes are not escaped. */
function fromSentence(questions: readonly Question[], output: string): (string | undefined)[] {
  const keys = questions.map(({ question }) => `"${question}"="`);
  const starts = keys.map((key) => output.indexOf(key));
  return starts.map((start, at) => {
    if (start < 0) return undefined;
    const end = Math.min(output.length, ...starts.filter((other) => other > start));
    const rest = output.slice(start + (keys[at]?.length ?? 0), end);
    return rest.slice(0, Math.max(0, rest.lastIndexOf('"')));
  });
}

/** From `{"answers": {…}}`, which goes by each question's id, header or place. */
function fromJson(questions: readonly Question[], output: string): string[] {
  let answers: Fields;
  try {
    answers = fieldsOf(fieldsOf(JSON.parse(output)).answers);
  } catch {
    return [];
  }
  return questions.map(({ id, header, question }, at) => {
    const key = [id, header, question, String(at)].find(
      (one) => typeof one === "string" && Object.hasOwn(answers, one),
    );
    const given = typeof key === "string" ? answers[key] : undefined;
    const { answers: listed, selected, freeText } = fieldsOf(given);
    return [given, listed, selected, freeText]
      .flat()
      .filter((part) => typeof part === "string" && part !== "")
      .join(", ");
  });
}

/** Other tools take a `question` too, and answer it themselves. */
function fromText({ options }: Question, output: string): string | undefined {
  return /^User (?:selected|responded): ([^]*)/.exec(output)?.[1] ?? (Array.isArray(options) ? output : undefined);
}

function meaningOf({ options }: Question, answer: string): string | undefined {
  const offered = itemsOf(options).map(fieldsOf);
  const whole = offered.filter(({ label }) => label === answer);
  const picked =
    whole.length > 0 ? whole : answer.split(", ").map((part) => offered.find(({ label }) => label === part));
  const meanings = picked.map((option) => option?.description);
  return meanings.every((meaning) => typeof meaning === "string") ? meanings.join("; ") || undefined : undefined;
}

/** Empty for any other call, and without the questions that were passed over. */
export function questionAnswers({ input, output = "", outcome }: Pick<ToolCall, "input" | "output" | "outcome">) {
  const fields = fieldsOf(input);
  const questions = isQuestion(fields) ? [fields] : itemsOf(fields.questions).map(fieldsOf).filter(isQuestion);
  if (outcome !== "ok" || questions.length === 0) return [];
  if (questions.length > MOST_QUESTIONS || output.length > LONGEST_OUTPUT) return [];
  const several = output.startsWith("{") ? fromJson : fromSentence;
  const answers = isQuestion(fields) ? [fromText(fields, output)] : several(questions, output);
  return questions.flatMap((asked, at): QuestionAnswer | [] => {
    const answer = answers[at]?.trim();
    if (!answer || answer === "Unanswered") return [];
    return present<QuestionAnswer>({ question: asked.question, answer, meaning: meaningOf(asked, answer) });
  });
}
