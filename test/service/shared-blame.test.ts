import assert from "node:assert/strict";
import path from "node:path";
import { SHARE_LEVELS } from "../../src/model/sharing";
import type { SessionService } from "../../src/service/session-service";
import { useRepositories } from "../support/git";
import { code } from "../support/project";
import { scratch } from "../support/scratch";
import { useServices } from "../support/service";

const FILES = ["a.ts", "b.ts", "moved.ts"];

async function authorsIn(service: SessionService, root: string) {
  const blames = await service.blameFiles(FILES.map((name) => path.join(root, name)));
  return blames.map(({ ranges }) => ranges.map(({ start, end, sessionId }) => `${start}-${end} ${sessionId}`));
}

describe("a colleague's blame, from shared sessions", () => {
  const repository = useRepositories();
  const { open } = useServices();

  for (const level of SHARE_LEVELS) {
    it(`is the author's across a squash merge, at ${level}`, async () => {
      const { home, cwd, git, gitOn, commit, session } = repository();
      const local = `const logs = "${home.replaceAll("\\", "/")}/logs";\n`;
      commit({ "a.ts": code("byHand") });
      git("checkout", "-qb", "feature");
      session("first", (work) =>
        work
          .checkout("feature")
          .edit("a.ts", code("byHand"), code("byHand", "one", "two") + local)
          .write("draft.ts", code("three", "four"))
          .call("Bash", { command: "mv draft.ts moved.ts" }),
      );
      commit({ "a.ts": code("byHand", "one", "two") + local, "moved.ts": code("three", "four") }, "2026-10-02");
      session("second", (work) =>
        work
          .checkout("feature")
          .edit("a.ts", code("two"), code("better"))
          .call("Bash", { command: `cat > b.ts <<'EOF'\n${code("five")}EOF` }),
      );
      commit({ "a.ts": code("byHand", "one", "better") + local, "b.ts": code("five", "alsoByHand") }, "2026-10-02");
      git("checkout", "-q", "main");
      git("merge", "--squash", "feature");
      gitOn("2026-10-03", "commit", "-qm", "Feature (#1)");
      git("branch", "-D", "feature");

      const elsewhere = scratch();
      const [remote, clone] = [path.join(elsewhere, "remote.git"), path.join(elsewhere, "clone")];
      git("clone", "-q", "--bare", "--no-local", cwd, remote);
      git("clone", "-q", remote, clone);
      git("remote", "add", "origin", remote);
      git("config", "user.name", "Author");
      git("config", "user.email", "author@example.com");
      const author = await open(home, { runGit: true, workspace: [cwd] });
      await author.share(await author.previewShare({ ids: ["first", "second"], level }));
      const colleague = await open(elsewhere, { runGit: true, workspace: [clone] });
      await colleague.fetch(clone);

      const expected = [["2-2 first", "3-3 second", "4-4 first"], ["1-1 second"], ["1-2 first"]];
      assert.deepEqual(await authorsIn(author, cwd), expected);
      assert.deepEqual(await authorsIn(colleague, clone), expected);
      const [mine, theirs] = await Promise.all([author, colleague].map((one) => one.requireSession("first")));
      assert.deepEqual([theirs.agent, theirs.tokens, theirs.models], [mine.agent, mine.tokens, mine.models]);
    });
  }
});
