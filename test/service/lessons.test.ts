import assert from "node:assert/strict";
import { h } from "preact";
import { renderToString } from "preact-render-to-string";
import { LessonsSection } from "../../src/report/analytics/lessons-section";
import { headingOf } from "../../src/report/lesson-wording";
import { lessonsMarkdown } from "../../src/report/lessons-markdown";
import { ClaudeSession, REJECTION, uuid } from "../support/claude";
import { SECRETS } from "../support/secrets";
import { useServices } from "../support/service";

describe("lessons", () => {
  const { serve } = useServices();
  let made = 0;
  const begun = (start?: string) =>
    new ClaudeSession({ id: uuid(`lesson ${++made}`), start }).prompt("Round the totals").reply("Done.");
  const saying = (...texts: string[]) => texts.map((text) => begun().prompt(text).reply("Right."));
  const rejecting = (...texts: string[]) =>
    texts.map((text) => begun().edit("a.ts", "a", "b", { error: REJECTION }).prompt(text));
  const found = async (sessions: ClaudeSession[], filter = {}) => (await serve(...sessions)).service.lessons(filter);
  const headings = async (sessions: ClaudeSession[], filter = {}) =>
    (await found(sessions, filter)).lessons.map((lesson) => `${headingOf(lesson)} ${lesson.sessionCount}`);

  it("groups the wordings of a prohibition, and leads to each moment", async () => {
    const { service } = await serve(...rejecting("no, I did not say push anything"), ...saying("Fine. Don't push."));
    const [lesson, ...others] = (await service.lessons()).lessons;
    assert.deepEqual([headingOf(lesson), others], ["“Don't push”", []]);
    assert.deepEqual(
      lesson.quotes.map(({ occasion }) => occasion),
      ["prompt", "rejection"],
    );
    for (const { sessionId, eventId, text } of lesson.quotes)
      assert.ok((await service.transcript(sessionId, eventId)).events[0].text.includes(text));
  });

  const CASES: [string, () => ClaudeSession[], string[]][] = [
    ["a correcting request", () => saying("no, use pnpm", "Please use pnpm instead"), ["“use pnpm” 2"]],
    ["an order of work", () => rejecting("rebase first", "wait, rebase first"), ["“rebase first” 2"]],
    [
      "a complaint",
      () => saying("the build fails", "build is failing again", "hmm, the build fails"),
      ["“the build fails” 3"],
    ],
    [
      "a habit, as narrow as most said it",
      () =>
        saying(
          "open a draft PR",
          "open a draft PR",
          ...["raise", "create", "make"].map((v) => `${v} a draft PR`),
          "open a PR",
        ),
      ["“open a draft PR” 5"],
    ],
    ["the same words in any language", () => rejecting("不要提交代码", "不要提交代码"), ["“不要提交代码” 2"]],
    ["a request made twice in passing", () => saying("add a test", "add a test"), []],
    ["opposites", () => rejecting("don't use yarn", "use yarn"), []],
    ["other objects", () => saying("don't run the linter", "don't run the migration"), []],
    ["other kinds of one object", () => saying("don't run unit tests", "don't run browser tests"), []],
    ["a reminder", () => saying("don't push", "don't forget to push"), []],
    ["a condition", () => saying("don't push", "if it is red, don't push", "don't push unless it is green"), []],
    [
      "questions",
      () => rejecting("don't we cache it?", "don't we cache it?", "what are you doing?", "what are you doing?"),
      [],
    ],
    ["going on", () => rejecting("sorry, continue", "sorry, continue"), []],
    [
      "cited words",
      () => saying("> don't push", "```\ndon't push\n```", "He wrote: fine. Don't push", "don't push"),
      [],
    ],
    ["one session", () => [begun().prompt("don't push").reply("Right.").prompt("do not push")], []],
    ["first prompts", () => ["a", "b"].map((name) => new ClaudeSession({ id: uuid(name) }).prompt("don't push")), []],
    [
      "a template",
      () =>
        saying(
          ...[1, 2, 3].map(
            (n) => `Take ticket ${n}.\nKeep to the house style in all that you write here.\nDon't push.`,
          ),
        ),
      [],
    ],
    [
      "a fork's copy",
      () => saying("don't push").flatMap((one) => [one, one.fork(uuid("fork")).prompt("Now the tax").reply("Done.")]),
      [],
    ],
  ];
  for (const [name, sessions, expected] of CASES)
    it(`${expected.length > 0 ? "finds" : "makes nothing of"} ${name}`, async () =>
      assert.deepEqual(await headings(sessions()), expected));

  it("counts only what was said within the dates", async () => {
    const sessions = ["01", "02"].map((day) =>
      begun(`2026-03-${day}T09:00:00Z`)
        .prompt("don't push")
        .wait(9 * 86_400_000)
        .reply("Right."),
    );
    assert.equal((await headings(sessions)).length, 1);
    assert.deepEqual(await headings(sessions, { since: "2026-03-05" }), []);
  });

  const failing = (command: string, error = "Exit code 1\nunknown flag: --stat") =>
    begun().call("Bash", { command }, { error });
  const twice = (make: (n: number) => ClaudeSession) => headings([make(7), make(12)]);

  it("tells what worked after a command failed", async () => {
    assert.deepEqual(
      await twice((n) => failing(`tool diff ${n} --stat`).call("Bash", { command: `tool diff ${n} --names` })),
      ["`tool diff N --stat` failed, then worked with `--names` and without `--stat` 2"],
    );
    assert.deepEqual(
      await twice((n) =>
        failing(`fmt -w a.c ${"x".repeat(n)}.md`, `${"x".repeat(n)}.md: bad token`).call("Bash", {
          command: "fmt -w a.c",
        }),
      ),
      ["`fmt -w a.c` failed, then worked without `*.md` files 2"],
    );
  });

  it("takes no edit, hidden failure, narrower test run or other job for a fix", async () => {
    const mistaken = [
      () => failing("tool diff --stat").edit("a.ts").call("Bash", { command: "tool diff" }),
      () =>
        failing("tool diff --stat").call(
          "Bash",
          { command: "tool diff --all | tail" },
          { output: "unknown flag: --all" },
        ),
      () => failing("pytest", "2 failed").call("Bash", { command: "pytest -k one" }),
      () => failing("git status", "fatal: bad index").call("Bash", { command: "git fsck" }),
    ];
    for (const make of mistaken) assert.deepEqual(await twice(make), []);
  });

  it("masks secrets, and keeps markup as text", async () => {
    const [secret] = Object.values(SECRETS);
    const state = await found(saying(`don't push, <img src=x> @notes.md has ${secret}`, "don't push"));
    const html = renderToString(h(LessonsSection, { state: { kind: "ready", ...state } }));
    const markdown = lessonsMarkdown(state.lessons);
    assert.match(markdown, /^## .*\n\n- “don't push” \(said in 2 sessions\)\n[^]* \\@notes/);
    for (const text of [html, markdown]) assert.ok(!text.includes("<img") && text.includes("notes.md"));
    assert.ok(!JSON.stringify(state).includes(secret));
  });
});
