// A model that makes the story's calls, one in each reply, behind an endpoint like OpenAI's chat completions.
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import fs from "node:fs";
import http from "node:http";
import path from "node:path";
import { json } from "node:stream/consumers";
import type { Call } from "./recipe";
import { type Part, PROMPTS, type Step } from "./story";
import type { TrueRequest } from "./truth";

interface ChatRequest {
  model: string;
  stream?: boolean;
  messages: { role: string; content?: unknown }[];
  tools?: { function: { name: string } }[];
}

const PORT = 8911;
const PARTS = Object.keys(PROMPTS) as Part[];
export const REASONING_TOKENS = 7;

/** The latest of the story's prompts in a conversation, and how many calls have been answered since. */
function placeIn({ messages }: ChatRequest) {
  let place: { part: Part; results: number } | undefined;
  for (const { role, content = "" } of messages) {
    const part = role === "user" && PARTS.findLast((one) => JSON.stringify(content).includes(PROMPTS[one]));
    if (part) place = { part, results: 0 };
    else if (role === "tool" && place) place.results++;
  }
  return place;
}

/** No two requests have the same counts, so one that is counted twice cannot make up for one that is missed. */
const tokensOf = (n: number): TrueRequest => ({ input: 900 + 101 * n, cacheRead: 2000 + 307 * n, output: 40 + n * n });

const usageOf = ({ input, cacheRead, output }: TrueRequest) => ({
  prompt_tokens: input + cacheRead,
  completion_tokens: output,
  total_tokens: input + cacheRead + output,
  prompt_tokens_details: { cached_tokens: cacheRead },
  completion_tokens_details: { reasoning_tokens: REASONING_TOKENS },
});

function messageWith(call: Call | undefined, text: string) {
  if (!call) return { role: "assistant", content: text };
  const id = `call_${randomUUID().replaceAll("-", "").slice(0, 24)}`;
  const called = { name: call.name, arguments: JSON.stringify(call.input) };
  return { role: "assistant", tool_calls: [{ index: 0, id, type: "function", function: called }] };
}

export class MockModel {
  readonly url = `http://127.0.0.1:${PORT}/v1`;
  readonly model = "mock-model";
  readonly requests: TrueRequest[] = [];
  /** The conversation that the agent sent with each part's prompt, as JSON. */
  readonly openings: Partial<Record<Part, string>> = {};
  private readonly replies: Record<Part, number> = { first: 0, subagent: 0, resumed: 0 };

  /** Each request is saved in the folder `logs`, with the tools that the agent offers. */
  constructor(
    private readonly steps: Step[],
    private readonly logs: string,
  ) {}

  async listen() {
    const server = http.createServer((request, response) => {
      this.answer(request, response).catch((error) => response.writeHead(400).end(String(error)));
    });
    await once(server.listen(PORT, "127.0.0.1").unref(), "listening");
  }

  /** Whether it has made all of the part's calls, and said its last words. */
  hasFinished(part: Part) {
    return this.replies[part] > this.callsOf(part).length;
  }

  private callsOf(part: Part) {
    return this.steps.filter((step) => step.part === part).map(({ call }) => call);
  }

  private replyTo(chat: ChatRequest) {
    const place = placeIn(chat);
    const tokens = tokensOf(this.requests.length);
    if (!chat.tools?.length || !place || this.hasFinished(place.part) || place.results !== this.replies[place.part]) {
      this.requests.push({ ...tokens, isAside: true });
      return { message: messageWith(undefined, "Kettle tuning"), usage: usageOf(tokens) };
    }
    this.requests.push(tokens);
    this.openings[place.part] ??= JSON.stringify(chat.messages);
    const call = this.callsOf(place.part)[this.replies[place.part]++];
    return { message: messageWith(call, `The ${place.part} task is done.`), usage: usageOf(tokens) };
  }

  private async answer(request: http.IncomingMessage, response: http.ServerResponse) {
    const send = (value: object) =>
      response.writeHead(200, { "content-type": "application/json" }).end(JSON.stringify(value));
    if (request.url?.endsWith("/models")) return send({ object: "list", data: [{ id: this.model, object: "model" }] });
    if (!request.url?.endsWith("/chat/completions")) return response.writeHead(404).end();

    const chat = (await json(request)) as ChatRequest;
    fs.writeFileSync(path.join(this.logs, `request-${this.requests.length}.json`), JSON.stringify(chat, null, 2));
    const { message, usage } = this.replyTo(chat);
    const finish_reason = "tool_calls" in message ? "tool_calls" : "stop";
    const head = { id: `chatcmpl-${randomUUID()}`, created: Math.floor(Date.now() / 1000), model: chat.model };
    if (!chat.stream) {
      return send({ ...head, object: "chat.completion", choices: [{ index: 0, message, finish_reason }], usage });
    }
    response.writeHead(200, { "content-type": "text/event-stream" });
    for (const chunk of [
      { choices: [{ index: 0, delta: message }] },
      { choices: [{ index: 0, delta: {}, finish_reason }], usage },
    ]) {
      response.write(`data: ${JSON.stringify({ ...head, object: "chat.completion.chunk", ...chunk })}\n\n`);
    }
    return response.end("data: [DONE]\n\n");
  }
}
