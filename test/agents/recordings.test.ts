// Holds each reader to what its agent's real program wrote. `npm run record` makes the recordings, and their truth.
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { RECORDINGS } from "../../scripts/record/fixture";
import { RECORDED_APP, recipeNames } from "../../scripts/record/recipe";
import { textOf, type Truth } from "../../scripts/record/truth";
import { sumOf } from "../../src/model/collections";
import type { ToolCall, Transcript } from "../../src/model/events";
import type { SessionService } from "../../src/service/session-service";
import { put, scratch } from "../support/scratch";
import { openService } from "../support/service";

describe("the recordings", () => {
  it("are one for each recipe", () => {
    assert.deepEqual(fs.readdirSync(RECORDINGS).sort(), recipeNames().sort());
  });
});

for (const name of fs.readdirSync(RECORDINGS)) {
  const truth: Truth = JSON.parse(fs.readFileSync(path.join(RECORDINGS, name, "truth.json"), "utf8"));

  describe(`the recording of ${name} (${truth.package} ${truth.version})`, () => {
    let app: string;
    let service: SessionService;
    let transcript: Transcript;
    let calls: ToolCall[];
    before(async () => {
      const home = scratch();
      app = scratch();
      fs.cpSync(path.join(RECORDINGS, name, "home"), home, { recursive: true });
      for (const [file, lines] of Object.entries(truth.files)) put(path.join(app, file), textOf(lines));
      service = await openService(home, { pathMappings: { [RECORDED_APP]: app } });
      const sessions = await service.listSessions();
      assert.equal(sessions.length, 1);
      transcript = await service.transcript(sessions[0].id);
      calls = transcript.events.filter((event) => event.kind === "tool");
    });
    after(() => service.close());

    it("is understood whole", async () => {
      const { skippedLines, unknownRecordTypes } = await service.doctor();
      assert.deepEqual([skippedLines, unknownRecordTypes, transcript.stats.warnings], [0, undefined, []]);
    });

    it("has the agent, the folder, the model and the prompts", () => {
      const { agent, cwd, models, promptCount } = transcript.session;
      assert.deepEqual([agent, cwd, promptCount], [truth.agent, RECORDED_APP, truth.prompts.length]);
      // Some agents put the provider's name first.
      assert.deepEqual(new Set(models?.map((model) => model.split("/").at(-1))), new Set([truth.model]));
      const prompts = transcript.events.flatMap((one) => (one.kind === "prompt" && !one.subagent ? one.text : []));
      assert.deepEqual(prompts, truth.prompts);
    });

    it("has each call, with its outcome and its file", () => {
      assert.equal(transcript.session.toolCalls, truth.calls.length);
      assert.deepEqual(
        calls.map(({ name, toolKind, outcome, subagent, files }) => {
          const written = files.filter(({ operation }) => toolKind !== "shell" || operation === "write");
          return [name, toolKind, outcome, subagent !== undefined, written.map((file) => file.path)];
        }),
        truth.calls.map(({ name, kind, outcome, part, file }) => {
          return [name, kind, outcome, part === "subagent", file ? [`${RECORDED_APP}/${file}`] : []];
        }),
      );
    });

    it("ties a subagent's calls to the call that started it", () => {
      assert.deepEqual(
        new Set(calls.flatMap((call) => call.subagent ?? [])),
        new Set(calls.flatMap((call) => call.spawned ?? [])),
      );
    });

    it("counts the tokens of each request once", () => {
      const counted = truth.requests.filter(({ isAside }) => truth.countsAsides || !isAside);
      const sum = (kind: "input" | "cacheRead" | "output") => sumOf(counted, (request) => request[kind]);
      const output = sum("output") - counted.length * (truth.unrecordedOutput ?? 0);
      assert.deepEqual(
        { cacheWrite: 0, ...transcript.session.tokens },
        { input: sum("input"), cacheRead: sum("cacheRead"), cacheWrite: 0, output },
      );
    });

    it("gives each line to the call that wrote it, and the others to none", async () => {
      for (const [file, lines] of Object.entries(truth.files)) {
        const { ranges } = await service.blame(path.join(app, file));
        const writers: (number | undefined)[] = lines.map(() => undefined);
        for (const { start, end, sessionId, eventId } of ranges) {
          const [writer] = (await service.transcript(sessionId, eventId)).events;
          const call = calls.findIndex(({ id }) => id === writer.id);
          writers.fill(call, start - 1, end);
        }
        assert.deepEqual({ [file]: writers }, { [file]: lines.map(({ call }) => call) });
      }
    });

    it("is resumed by the command that the program went on with", async function () {
      if (!truth.resumedWith) this.skip();
      const { command, args } = await service.resumption(transcript.session.id);
      assert.deepEqual([command, ...args], truth.resumedWith);
    });
  });
}
