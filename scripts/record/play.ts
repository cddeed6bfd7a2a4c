// Has the real program play the story, and checks that it did. It runs where there is no network: see ../record.ts.
import assert from "node:assert/strict";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { messageOf } from "../../src/model/errors";
import { put } from "../../test/support/scratch";
import { openService } from "../../test/support/service";
import { MockModel, REASONING_TOKENS } from "./mock-model";
import { runInTerminal, runToEnd, type Surroundings } from "./programs";
import { type Job, placesOf, recipeNamed } from "./recipe";
import { FIRST_FILES, PROMPTS, storyFor } from "./story";
import { filesAfter, textOf, type Truth } from "./truth";

const job: Job = JSON.parse(process.argv[2]);
const recipe = recipeNamed(job.name);
const { home, app, modules } = placesOf(job);
const [bin, logs, temp] = ["bin", "logs", "tmp"].map((name) => path.join(job.scratch, name));
const steps = storyFor(recipe.tools, app).filter(({ part }) => part !== "resumed" || !recipe.resumeNeedsAccount);
const mock = new MockModel(steps, logs);
const setting = { home, app, modules, url: mock.url, model: mock.model };
const surroundings: Surroundings = {
  cwd: app,
  log: path.join(logs, "output.txt"),
  env: {
    PATH: [bin, job.node, "/usr/bin", "/bin"].join(":"),
    HOME: home,
    TMPDIR: temp,
    USER: "dev",
    SHELL: "/bin/bash",
    LANG: "C.UTF-8",
    ...recipe.env?.(setting),
  },
};

async function setUp() {
  for (const folder of [bin, logs, temp]) fs.mkdirSync(folder);
  fs.symlinkSync(path.join(modules, recipe.program ?? `.bin/${recipe.command}`), path.join(bin, recipe.command));
  put(path.join(home, ".gitconfig"), "[user]\nname = Dev\nemail = dev@example.com\n");
  for (const [file, content] of Object.entries(recipe.files?.(setting) ?? {})) {
    put(path.join(home, file), typeof content === "string" ? content : JSON.stringify(content, null, 2));
  }
  for (const [file, text] of Object.entries(FIRST_FILES)) put(path.join(app, file), text);
  await runToEnd(["sh", "-c", "git init -b main && git add . && git commit -m Start"], surroundings);
  await mock.listen();
  for (const args of recipe.prepare?.(setting) ?? []) await runToEnd([recipe.command, ...args], surroundings);
}

/** The one session that Backstory finds in the scratch home, and how it says to resume it. */
async function askBackstory() {
  const service = await openService(home, { archive: false });
  try {
    const sessions = await service.listSessions();
    const agents = sessions.map(({ agent }) => agent);
    assert.deepEqual(agents, [recipe.agent], `Backstory should find one session, and finds [${agents.join(", ")}].`);
    return { id: sessions[0].id, ...(await service.resumption(sessions[0].id)) };
  } finally {
    await service.close();
  }
}

/** Returns Backstory's command, once the program has gone on with the same session by it. */
async function resume() {
  const { id, command, args: given, startIn } = await askBackstory();
  assert.equal(startIn, app, `Backstory would resume in ${startIn}.`);
  const args = recipe.resume?.(given, PROMPTS.resumed, setting);
  if (args) {
    assert.ok(args.join("\n").includes(given.join("\n")), "The recipe does not use Backstory's arguments.");
    await runToEnd([command, ...args], surroundings);
  } else await runInTerminal([command, ...given], surroundings, PROMPTS.resumed, () => mock.hasFinished("resumed"));

  assert.ok(mock.hasFinished("resumed"), "The agent did not finish the prompt that it was resumed with.");
  assert.ok(mock.openings.resumed?.includes(PROMPTS.first), "The resumed agent did not send the earlier conversation.");
  assert.equal((await askBackstory()).id, id, "The agent went on under another id.");
  return [command, ...given];
}

async function play() {
  const addresses = Object.values(os.networkInterfaces()).flat();
  assert.ok(
    addresses.every((address) => address?.internal),
    "There is a network here. Use npm run record.",
  );
  await setUp();
  await runToEnd([recipe.command, ...recipe.start(PROMPTS.first, setting)], surroundings);
  assert.ok(mock.hasFinished("first"), "The agent did not finish the first prompt.");
  assert.ok(!recipe.tools.subagent || mock.hasFinished("subagent"), "The subagent did not finish.");
  const resumedWith = recipe.resumeNeedsAccount ? undefined : await resume();

  const files = filesAfter(FIRST_FILES, steps);
  for (const [file, lines] of Object.entries(files)) {
    assert.equal(
      fs.readFileSync(path.join(app, file), "utf8"),
      textOf(lines),
      `${file} is not as the story leaves it.`,
    );
  }
  const truth: Truth = {
    agent: recipe.agent,
    package: recipe.package,
    version: job.version,
    model: mock.model,
    prompts: resumedWith ? [PROMPTS.first, PROMPTS.resumed] : [PROMPTS.first],
    resumedWith,
    calls: steps.map(({ part, call, kind, outcome, file }) => ({ part, name: call.name, kind, outcome, file })),
    requests: mock.requests,
    countsAsides: recipe.countsAsides,
    unrecordedOutput: recipe.omitsReasoning && REASONING_TOKENS,
    files,
  };
  put(path.join(job.scratch, "truth.json"), `${JSON.stringify(truth, null, 2)}\n`);
}

// It exits by itself, since a server that the agent left running may hold a connection to the mock.
play().then(
  () => process.exit(0),
  (error) => {
    console.error(messageOf(error));
    process.exit(1);
  },
);
