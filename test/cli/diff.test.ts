import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { ClaudeSession } from "../support/claude";
import { createHistory } from "./history";

const COLOURED = "\x1b[31mred\n";

describe("backstory diff", () => {
  let cli, id;
  before(() => {
    cli = createHistory();
    const session = new ClaudeSession({ cwd: cli.repository }).prompt("Add a cart");
    session.read("src/cart.js", "1\ttext\n2\t").edit("src/cart.js", "text", "cart");
    session.write(".git/hooks/post-commit", "true\n");
    session.write("new/a b.txt", COLOURED).write("/elsewhere/plan.md", "plan\n").save(cli.home);
    id = session.id;
  });

  it("prints what git applies, without the files outside the project", () => {
    const { status, stdout, stderr } = cli.run(["diff", id, "--raw"]);
    assert.equal(status, 0);
    assert.match(stderr, /plan\.md is outside the project/);
    assert.match(stderr, /post-commit is in git's own folder/);
    execFileSync("git", ["-c", "core.autocrlf=false", "apply"], { cwd: cli.repository, env: cli.env, input: stdout });
    const texts = ["src/cart.js", "new/a b.txt"].map((name) => readFileSync(join(cli.repository, name), "utf8"));
    assert.deepEqual(texts, ["cart\n", COLOURED]);
  });

  it("passes no escape on unasked, and says so", () => {
    const { stdout, stderr } = cli.run(["diff", id, "new"]);
    assert.match(stdout, /^\+␛\[31mred$/m);
    assert.match(stderr, /--raw/);
  });

  it("takes a path from the current folder or from the root", () => {
    for (const path of ["cart.js", "src/cart.js", "."]) {
      const files = cli.json(["diff", id, path], { cwd: join(cli.repository, "src") });
      assert.deepEqual(
        files.map(({ label, status, rebuilt }) => [label, status, rebuilt]),
        [["src/cart.js", "modified", true]],
      );
    }
  });

  it("gives an empty answer for an untouched file, and fails for an unknown id", () => {
    assert.deepEqual(cli.json(["diff", id, "README.md"]), []);
    assert.equal(cli.run(["diff", "nothing"]).status, 1);
  });
});
