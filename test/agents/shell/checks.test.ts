import assert from "node:assert/strict";
import { checkRunsOf } from "../../../src/agents/shell/check-runs";
import type { ToolCall } from "../../../src/model/events";

function runsOf(text: string, more: Partial<ToolCall> = {}) {
  const call: ToolCall = {
    kind: "tool",
    id: "1",
    name: "Bash",
    toolKind: "shell",
    input: {},
    outcome: "ok",
    files: [],
  };
  return checkRunsOf({ ...call, target: text, scripts: [{ text, cwd: "/app" }], ...more }, "/start");
}

describe("a check command", () => {
  const examples = {
    test: [
      ...["npm test", "npm run test:unit", "pnpm test", "yarn run e2e", "bun test", "deno task test", "make -j 4 test"],
      ...["mise run test:ci", "just test", "go test -race -tags integration ./...", "cargo test --workspace"],
      ...["uv run pytest -q", "python3 -m pytest", "npx vitest run", "pnpm exec jest", "bundle exec rspec"],
      ...["./gradlew clean integrationTest", "mvn -q test", "CI=1 timeout 60 ./scripts/test.sh", "bash -c 'npm test'"],
    ],
    "test, partial": [
      ...["go test", "go test ./... -run TestTax", "go test ./tax/...", "cargo test tax", "cargo test -p tax"],
      ...["pytest -k tax", "pytest tests/tax.py::test_one", "npm test -- tax.test.ts", "npx jest -t tax"],
      ...["pnpm --filter web test", "./gradlew :tax:test", "mvn test -Dtest=Tax", "make test PKG=tax", "pytest $FILE"],
    ],
    lint: [
      "npm run lint",
      "npx eslint .",
      "yarn tsc --noEmit",
      "cargo clippy",
      "ruff check",
      "mise exec -- go vet ./...",
    ],
    build: ["make", "npm run build:tests", "tsc -p .", "cargo check", "go test -c ./...", "dotnet build"],
    check: ["make check", "make lint test", "npm run ci"],
    "": [
      ...["npm ci", "npm install jest", "yarn add eslint", "pip install pytest", "npm run test:watch", "make -n test"],
      ...["go test --help", "pytest --collect-only", "echo npm test", "git commit -m 'go test'", "test -f a"],
      ...["prettier --write .", "mise run fmt", "cat test.sh", "python test.py", "go run ./test", "cd $X && npm test"],
      ...["pytest --co", "npx jest --listTests", "npx tsc -v", "eslint -v", "pytest -V"],
      ...["git stash && npm test; git stash pop", "git checkout main && npm test"],
    ],
  };
  for (const [expected, commands] of Object.entries(examples)) {
    it(`is told to be ${expected || "none"} by its words`, () => {
      for (const command of commands) {
        const found = runsOf(command).map(({ kind, isPartial }) => (isPartial ? `${kind}, partial` : kind));
        assert.equal(found.join(), expected, command);
      }
    });
  }

  it("has its own words, its folder, and the files that the script wrote after it", () => {
    const [run] = runsOf("echo a > a.txt && cd web && CI=1 make -C ui test 2>&1 | tail; echo b > b.txt");
    assert.deepEqual(
      [run?.command, run?.folder, run?.writtenAfter],
      ["CI=1 make -C ui test", "/app/web/ui", ["/app/web/b.txt"]],
    );
  });
});

describe("a check's outcome", () => {
  const failed = (output = "") => ({ outcome: "failed" as const, output: `Exit code 1\n${output}` });
  const cases: [string, Partial<ToolCall>, string][] = [
    ["npm run lint && npm test", {}, "passed passed"],
    ["npm run lint && npm test | tail", {}, "passed hidden"],
    ["npm test || true", {}, "hidden"],
    ["npm run lint; npm test", failed(), "hidden failed"],
    ["go test ./... | grep FAIL", failed(), "hidden"],
    ["go test ./... | tail", { output: "--- FAIL: TestTax\nFAIL" }, "hidden!"],
    ["pytest | tail", { output: "=== 2 failed, 3 passed ===" }, "hidden!"],
    ["cd web && npm test && echo done", failed(), "failed"],
    ["cd web && npm test", failed("bash: cd: web: No such file or directory"), ""],
    ["npm run lint && npm test", failed(), "inFailedLine inFailedLine"],
    ["set -e; npm run lint; npm test", failed(), "inFailedLine inFailedLine"],
    ["make lint && make test", failed("make: *** [Makefile:3: lint] Error 1"), "failed inFailedLine"],
    ["mise run test && mise run test:ci", failed("[test:ci] ERROR task failed"), "inFailedLine failed"],
    ["mise run lint | tail", { output: "[lint:go] ERROR task failed" }, "failed"],
    ["if [ -f a ]; then npm test; fi", {}, "conditional"],
    ["npm test &", {}, "unfinished"],
    ["npm test", { scripts: undefined }, "unfinished"],
    ["npm test", { outcome: "unknown" }, "unfinished"],
    ["npm test", { outcome: "failed", output: "Exit code 143\nCommand timed out" }, "unfinished"],
    ["npm test", { outcome: "rejected" }, ""],
  ];
  for (const [command, result, expected] of cases) {
    it(`of ${command} with ${JSON.stringify(result)}`, () => {
      const outcomes = runsOf(command, result).map((run) => run.outcome + (run.outputShowsFailure ? "!" : ""));
      assert.equal(outcomes.join(" "), expected);
    });
  }
});
