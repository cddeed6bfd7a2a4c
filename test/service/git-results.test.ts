import assert from "node:assert/strict";
import { sessionText } from "../../src/report/terminal/sessions";
import { ClaudeSession, uuid } from "../support/claude";
import { parsed } from "../support/claude-work";
import { useServices } from "../support/service";

const URL = "https://github.com/acme/shop/pull/12";
const MADE = "[topic 1a2b3c4] Round totals\n 1 file changed";
const started = () => new ClaudeSession().prompt("Round the totals");
const run = (session: ClaudeSession, command: string, output: string) => session.call("Bash", { command }, { output });
const after = async (command: string, output: string) => (await parsed(run(started(), command, output))).session;

describe("the commits that a session made", () => {
  for (const [command, output, expected] of [
    ["git commit -m 'Round totals'", MADE, "1a2b3c4"],
    [
      `git add . && git commit -m "$(cat <<'EOF'\nRound totals\n\nWhy.\nEOF\n)"`,
      `[x 9999999] By a hook\n${MADE}`,
      "1a2b3c4",
    ],
    ["git -C lib commit --no-edit", "Output: [main (root-commit) 1a2b3c4] First\r\n", "1a2b3c4"],
    ["git cherry-pick a b", "[detached HEAD 1111111] One\n[detached HEAD 2222222] Two", "1111111,2222222"],
    ['for n in 1 2; do git commit -am "Step $n"; done', "[m 1111111] Step 1\n[m 2222222] Step 2", "1111111,2222222"],
    ["git log; cat build.log", MADE, undefined],
    ["echo git commit; cat build.log", MADE, undefined],
    ["git commit -qm Other; cat build.log", MADE, undefined],
    ["git commit -m Other; cat build.log", MADE, undefined],
  ] as const) {
    it(JSON.stringify(command), async () => {
      assert.equal((await after(command, output)).commits?.map(({ id }) => id).join(), expected);
    });
  }

  it("has one whose push then failed, and tells an amend and another folder", async () => {
    const session = started().call(
      "Bash",
      { command: "git commit -a --amend && git push" },
      { error: `Exit code 1\n${MADE}` },
    );
    run(session, "cd /tmp/try && git commit -m init", "[main 2222222] init");
    const [first, second] = (await parsed(session)).session.commits ?? [];
    assert.deepEqual(
      [first?.subject, first?.branch, first?.isAmend, first?.folder],
      ["Round totals", "topic", true, undefined],
    );
    assert.equal(second?.folder, "/tmp/try");
  });
});

describe("a session's pull requests", () => {
  const { serve } = useServices();
  const opened = { number: 12, url: URL, title: "Round", isDraft: true, isOpenedHere: true };
  for (const [command, output, expected] of [
    ["gh pr create --draft --title Round --body x", `${URL}\nWarning: 1 uncommitted change`, [opened]],
    ["gh pr create -t Round || true", `a pull request already exists:\n${URL}`, [{ number: 12, url: URL }]],
    ["gh pr edit 12 --title Better", URL, [{ number: 12, url: URL, title: "Better" }]],
    ["gh pr ready", '✓ Pull request acme/shop#12 is marked as "ready for review"', [{ number: 12, isDraft: false }]],
    ["gh pr list --json url -q '.[].url' > a; cat a", URL, undefined],
    ["git push", "remote: https://github.com/acme/shop/pull/new/topic", undefined],
  ] as const) {
    it(command, async () => assert.deepEqual((await after(command, output)).pullRequests, expected));
  }

  it("has one that a tool opened", async () => {
    const input = { title: "Round", draft: true };
    const session = started().call("mcp__github__create_pull_request", input, { output: `{"url":"${URL}"}` });
    assert.deepEqual((await parsed(session)).session.pullRequests, [opened]);
  });

  it("joins links with commands in the index, and gives a fork none of its parent's", async () => {
    const parent = run(run(started(), "git commit -m 'Round totals'", MADE), "gh pr create -d -t Round", URL);
    const timestamp = "2026-10-01T09:00:04.500Z";
    parent
      .raw({ type: "pr-link", prNumber: 12, prUrl: URL, timestamp })
      .raw({ type: "pr-link", prNumber: 7, timestamp });
    const fork = parent.fork(uuid("fork")).wait(60_000).prompt("Now the tax");
    const { service } = await serve(parent.prompt("Thanks"), fork);

    const indexed = await service.getSessionMetadata(parent.id);
    assert.deepEqual(indexed?.pullRequests, [{ ...opened, branch: "topic" }, { number: 7 }]);
    assert.deepEqual(indexed.commits, (await parsed(parent)).session.commits);
    assert.match(sessionText(indexed), /Commits.* 1a2b3c4 Round totals\nPull requests.* #12 Round · draft · https/);
    const forked = await service.getSessionMetadata(fork.id);
    assert.deepEqual([forked?.promptCount, forked?.commits, forked?.pullRequests], [1, undefined, undefined]);
  });
});
