// The rows of a classic task show what was proposed. What came of it is in the next request to the model.
import { filled, type Json, object, objects, string } from "../json";
import { blocksOf, RESULT_HEADING, statedOutcome } from "./results";

export interface Answer {
  /** Absent in a bare refusal or error. */
  name?: string;
  /** The path or the command, as the model wrote it. */
  subject?: string;
  text: string;
  /** The call's input, where the conversation has it. */
  input?: Json;
}

const NO_RESULT = /^(?:<environment_details>|\s*# (?:task_progress|TODO LIST)|\[TASK RESUMPTION\])/;

export function answersIn(texts: readonly string[]): Answer[] {
  const answers: Answer[] = [];
  let open: Answer | undefined;
  for (const text of texts) {
    const [heading, name, about] = RESULT_HEADING.exec(text) ?? [];
    if (heading) {
      const subject = /^ for '([^]*)'/.exec(about ?? "")?.[1];
      answers.push((open = { name, subject, text: text.slice(heading.length).replace(/^\n+/, "") }));
    } else if (NO_RESULT.test(text)) open = undefined;
    else if (open) open.text += open.text ? `\n\n${text}` : text;
    else if (statedOutcome(text)) answers.push((open = { text }));
  }
  return answers;
}

/** A request's row has the blocks of its message, joined by blank lines. */
export const answersInRequest = (request: string): Answer[] =>
  answersIn(request.split(/\n\n(?=\[[a-zA-Z_]+[ \]]|<environment_details>|\n?# (?:task_progress|TODO LIST))/));

export function tagged(text: string, tag: string): string | undefined {
  const start = text.indexOf(`<${tag}>`);
  const end = text.lastIndexOf(`</${tag}>`);
  return start >= 0 && end > start ? text.slice(start + tag.length + 2, end).replace(/^\n/, "") : undefined;
}

/** Models without tool calls of their own write them as XML. */
function writtenInput(said: string, { name = "", subject }: Answer): Json | undefined {
  const calls = said.split(`<${name}>`).slice(1);
  const call = calls.find((text) => text.includes(`<path>${subject ?? ""}</path>`));
  return call ? { path: subject, diff: tagged(call, "diff"), content: tagged(call, "content") } : undefined;
}

export const textsOf = (content: unknown): string[] => blocksOf(content).flatMap(({ text }) => string(text) ?? []);

/** The answers in the user's message at `index` of api_conversation_history.json. */
export function answersInHistory(history: readonly Json[], index: number): Answer[] {
  const asked = history[index - 1]?.content;
  const blocks = blocksOf(history[index]?.content);
  const calls = new Map(objects(asked).map((call) => [call.id, call]));
  const native = blocks.flatMap((block) => {
    if (block.type !== "tool_result") return [];
    const call = calls.get(block.tool_use_id);
    const texts = textsOf(block.content);
    const [answer = { text: texts.join("\n\n") }] = answersIn(texts);
    return { ...answer, name: filled(call?.name) ?? answer.name, input: call && object(call.input) };
  });
  const said = textsOf(asked).join("\n");
  return [...native, ...answersIn(textsOf(blocks)).map((answer) => ({ ...answer, input: writtenInput(said, answer) }))];
}
