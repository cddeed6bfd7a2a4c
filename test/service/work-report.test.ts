import assert from "node:assert/strict";
import MarkdownIt from "markdown-it";
import { BREAKDOWNS } from "../../src/model/analytics/insights";
import type { SessionFilter } from "../../src/model/session";
import { workReportMarkdown } from "../../src/report/work-report-markdown";
import { ClaudeSession, uuid } from "../support/claude";
import { type Random, seeded } from "../support/random";
import { SECRETS } from "../support/secrets";
import { useServices } from "../support/service";

const DAY = 86_400_000;
const START = Date.parse("2026-08-28T09:00:00Z");

const begin = (id: string, branch = "main", cwd = "/home/dev/shop") =>
  new ClaudeSession({ id, branch, cwd, start: new Date(START).toISOString() });
/** With Haiku it costs $0.15. */
const spend = (session: ClaudeSession, model = "claude-haiku-4-5") =>
  session.assistant([{ type: "text", text: "Done" }], { model, usage: { input_tokens: 1e5, output_tokens: 1e4 } });
const commit = (session: ClaudeSession, branch: string, id: string, subject: string, flags = "") =>
  session.call(
    "Bash",
    { command: `git commit ${flags} -m '${subject}'` },
    { output: `[${branch} ${id}] ${subject}\n 1 file changed` },
  );
const propose = (session: ClaudeSession, number: number, branch: string) =>
  session.call(
    "Bash",
    { command: `gh pr create -t "Request ${number}" --head ${branch}` },
    { output: `https://github.com/acme/shop/pull/${number}` },
  );

function randomSession(name: string, { pick, below }: Random) {
  const branches = ["main", "fix/coupon", "fix/tax", "docs"];
  const session = begin(uuid(name), pick(branches), pick(["/home/dev/shop", "/home/dev/blog"])).prompt(
    "Round the totals",
  );
  const actions = [
    () => spend(session, pick(["claude-haiku-4-5", "claude-sonnet-4-5", "homemade"])),
    () => spend(session),
    () => session.prompt(pick(["yes", "Show coupon codes in the basket"])),
    () => session.checkout(pick(branches)),
    () => session.wait(pick([60_000, DAY, 4 * DAY])),
    () => (below(3) === 0 ? propose(session, 1 + below(4), pick(branches)) : session),
  ];
  for (let step = 0; step < 40; step++) pick(actions)();
  return session;
}

describe("a report of work", () => {
  const { serve } = useServices();

  async function itemsOf(sessions: ClaudeSession[], filter: SessionFilter = {}) {
    const { items } = await (await serve(...sessions)).service.workReport(filter);
    return Object.fromEntries(items.map((item) => [item.pullRequest?.number ?? item.branch, item]));
  }
  const idsBy = (items: Awaited<ReturnType<typeof itemsOf>>) =>
    Object.fromEntries(
      Object.entries(items).map(([name, { sessions }]) => [
        name,
        sessions
          .map(({ id }) => id)
          .sort()
          .join(""),
      ]),
    );

  it("gives a pull request its branch in that project, and the trunk work that led to it", async () => {
    const opener = propose(spend(begin("a").prompt("Round the totals")).checkout("fix"), 12, "fix");
    const later = spend(begin("b", "fix").wait(DAY).prompt("Review"));
    const sessions = [
      opener,
      later,
      spend(begin("c").prompt("Tidy")),
      begin("d", "fix", "/home/dev/blog").prompt("Post"),
    ];
    assert.deepEqual(idsBy(await itemsOf(sessions)), { 12: "ab", main: "c", fix: "d" });
    assert.deepEqual(idsBy(await itemsOf(sessions, { since: new Date(START + DAY / 2) })), { 12: "b" });
  });

  it("splits a session between its pull requests, and gives none what is in doubt", async () => {
    const both = spend(begin("a").prompt("Plan"));
    propose(both.checkout("one"), 1, "one");
    propose(both.checkout("two"), 2, "two");
    const reuse = propose(begin("b", "two").prompt("More"), 3, "two");
    const items = await itemsOf([both, reuse, begin("c", "two").prompt("Review")]);
    assert.deepEqual(idsBy(items), { 1: "a", 2: "a", 3: "b", main: "a", two: "c" });
  });

  it("has the period's asks and commits, without approvals, chores, pasted output or what was amended", async () => {
    const session = commit(begin("a").prompt("Add a basket"), "main", "aaaaaaa", "Add a basket").wait(DAY);
    for (const text of [
      "Can you round totals to whole cents?",
      "yes",
      "commit and push",
      "FAIL: TestBasket totals differ (3s)",
      "把总价四舍五入到分",
    ])
      spend(session.prompt(text));
    session.prompt("Implement the following plan:\n\n# Coupons\n\nFirst the form.");
    commit(commit(session, "main", "bbbbbbb", "Round"), "main", "ccccccc", "Round", "--amend");
    const { main } = await itemsOf([session], { since: new Date(START + DAY / 2) });
    assert.deepEqual(
      main.asks.map(({ text, isPlan }) => (isPlan ? `plan ${text}` : text)),
      ["Round totals to whole cents", "把总价四舍五入到分", "plan Coupons"],
    );
    assert.deepEqual(
      main.commits.map(({ id }) => id),
      ["ccccccc"],
    );
  });

  it("masks a secret, also where the line is cut in it", async () => {
    const asks = [150, 380].map((length, at) =>
      begin(`s${at}`).prompt(
        `${at ? "ok\n".repeat(length / 3) : "deploy ".repeat(length / 7)}Deploy with ${SECRETS.github} today`,
      ),
    );
    const { main } = await itemsOf([...asks, commit(begin("c").prompt("Go"), "main", "aaaaaaa", `Use ${SECRETS.npm}`)]);
    assert.deepEqual([main.asks.length, main.commits.length], [2, 1]);
    assert.doesNotMatch(JSON.stringify([main.asks, main.commits]), /ghp_\w|npm_\w/);
  });

  it("shows a transcript's text as text, and marks a partial cost", async () => {
    const text = "Fix <img src=x> **now** [a](http://x.test) for @ann in #12, `a`#1`<b>` and www.x.test";
    const session = spend(spend(begin("a", "x`<i>").prompt(text)), "homemade");
    const { service } = await serve(commit(session, "main", "aaaaaaa", text));
    const markdown = workReportMarkdown(await service.workReport({}), false, START);
    const html = new MarkdownIt({ html: true, linkify: true }).render(markdown);
    assert.doesNotMatch(html, /<(?:img|a|b|i)\b|<strong>now/);
    assert.match(html, /Fix &lt;img src=x&gt; \*\*now\*\* .* <code>@ann<\/code> in <code>#12<\/code>/);
    assert.match(markdown, /\*\*\$0\.\d\d\+\*\*[^]*A \+ leaves out/);
  });

  for (const seed of [1, 2, 3, 4]) {
    it(`adds up to stats, as every breakdown does (seed ${seed})`, async () => {
      const random = seeded(seed);
      const { pick, below } = random;
      const { service } = await serve(...["a", "b", "c", "d"].map((name) => randomSession(name, random)));
      const sums = (rows) =>
        [
          (row) => Math.round((row.costUsd ?? 0) * 1e9),
          (row) => row.promptCount,
          (row) => row.toolCalls,
          (row) => row.unpricedTokens ?? 0,
        ].map((figure) => rows.reduce((sum, row) => sum + figure(row), 0));
      const randomFilter = (): SessionFilter => ({
        since: pick([undefined, new Date(START + below(5 * DAY))]),
        until: pick([undefined, new Date(START + 5 * DAY + below(9 * DAY))]),
        ...pick([{}, {}, { branch: "fix/*" }, { model: "haiku" }, { pullRequest: 1 }, { cwd: "/home/dev/blog" }]),
      });
      assert.ok((await service.slices({}, "pr")).length > 1);
      for (const filter of [{}, ...Array.from({ length: 8 }, randomFilter)]) {
        const whole = await service.analytics(filter);
        const report = await service.workReport(filter);
        assert.deepEqual(sums(report.items), sums([whole]));
        for (const name of ["costUsd", "isCostPartial", "sessionCount"]) assert.equal(report[name], whole[name], name);
        for (const by of BREAKDOWNS) assert.deepEqual(sums(await service.slices(filter, by)), sums([whole]), by);
      }
    });
  }
});
