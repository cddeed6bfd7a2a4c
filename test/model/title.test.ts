import assert from "node:assert/strict";
import { ClaudeSession } from "../support/claude";
import { parsed } from "../support/claude-work";
import { useServices } from "../support/service";

const asked = (...prompts: string[]) =>
  prompts.reduce((session, text) => session.prompt(text).reply("Well."), new ClaudeSession());
const onBranch = (branch: string, prompt: string) => new ClaudeSession().checkout(branch).prompt(prompt);
const titleOf = async (session: ClaudeSession) => (await parsed(session)).session.title;

describe("a title from the first prompt", () => {
  for (const [prompt, title] of [
    ["Hi! Can you please round the totals?", "Round the totals"],
    ["ok, let's split cart.js", "Split cart.js"],
    ["I’d like you to cache prices, thanks", "Cache prices"],
    ["please getTotal must round", "getTotal must round"],
    ["q: why is tax negative?", "Why is tax negative"],
    ["when running:\n\n```\nnpm run migrate\n```", "npm run migrate"],
    ["I got this error: cart is undefined", "cart is undefined"],
    ["You are a careful engineer.\n## Round the totals", "Round the totals"],
    ["review https://github.com/acme/shop/pull/12/files", "review PR 12"],
    ["fix issue https://github.com/acme/shop/issues/34", "fix issue 34"],
    ["start https://acme.atlassian.net/browse/SHOP-56", "start SHOP-56"],
    ["start https://linear.app/acme/issue/SHOP-56/round-totals", "start SHOP-56 round-totals"],
    ["tidy packages/checkout/src/pricing/totals.ts", "tidy totals.ts"],
    ["study /home/dev/projects/research/old-shop first", "study old-shop first"],
  ] as const) {
    it(`is "${title}" for ${JSON.stringify(prompt)}`, async () => assert.equal(await titleOf(asked(prompt)), title));
  }

  for (const prompt of [
    "hello-world fails to build",
    "ok.js throws on load",
    "Help text is cut off",
    "add Gemini",
    "Fix: totals are off by one",
    "tidy src/cart.ts",
    "Bitte die Summen runden",
    "合計を丸めてください",
  ]) {
    it(`keeps "${prompt}" as typed`, async () => assert.equal(await titleOf(asked(prompt, "Add tax")), prompt));
  }
});

describe("a title where the first prompt does not tell", () => {
  const { serve } = useServices();
  const committed = (session: ClaudeSession) =>
    session.call("Bash", { command: "git commit -m 'Round totals'" }, { output: "[main 1a2b3c4] Round totals" });
  const APPROVAL = { output: "User has approved your plan.", result: { plan: "# Plan: Cache prices\n\nFor an hour." } };
  const PULL_REQUEST = { command: "gh pr create --title 'Add coupons' --body Why" };

  for (const [from, session, title] of [
    ["the first prompt that does", () => asked("hi Claude", "hey Qwen Code", "181", "q", "yes", "Add tax"), "Add tax"],
    ["a prompt before a commit", () => committed(asked("hi", "Add tax")), "Add tax"],
    ["its plan", () => asked("hi").call("ExitPlanMode", {}, APPROVAL), "Cache prices"],
    ["its commit", () => committed(asked("hi", "commit this")), "Round totals"],
    [
      "its pull request",
      () => asked("go ahead").call("Bash", PULL_REQUEST, { output: "https://github.com/acme/shop/pull/12" }),
      "Add coupons",
    ],
    ["the branch under review", () => onBranch("dev/coupons", "can you review the changes?"), "Review: coupons"],
    ["the branch with feedback", () => onBranch("fix/tax", "address the PR comments"), "Feedback: tax"],
    ["the branch in conflict", () => onBranch("tax", "resolve the merge conflicts"), "Conflicts: tax"],
    ["the branch that it means", () => onBranch("tax", "check this branch for races"), "check tax for races"],
    ["the prompt, on a trunk", () => onBranch("main", "review the changes"), "review the changes"],
    ["the greeting, if that is all", () => asked("hi"), "hi"],
  ] as const) {
    it(`comes from ${from}, with and without the index`, async () => {
      const { service } = await serve(session());
      assert.equal((await service.listSessions())[0]?.title, title);
      assert.equal(await titleOf(session()), title);
    });
  }
});
