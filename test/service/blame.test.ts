import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { isolatedEnvironment } from "../../scripts/lib/environment.mjs";
import { ClaudeSession } from "../support/claude";
import { put, scratch } from "../support/scratch";
import { useServices } from "../support/service";

const [MINE, THEIRS] = ["const writtenByThePerson = 1;\n", "const writtenByTheAgent = 2;\n"];

describe("blame through the service", () => {
  const { open } = useServices();
  const spans = ({ ranges }) => ranges.map(({ start, end }) => [start, end]);

  /** A person committed one line; then a session wrote the file again, through the shell, with a second. */
  function project() {
    const home = scratch();
    const [cwd, file] = [path.join(home, "app"), put(path.join(home, "app/a.js"), MINE)];
    const git = (day: string, ...args: string[]) =>
      execFileSync("git", ["-c", "user.name=T", "-c", "user.email=t@example.com", ...args], {
        cwd,
        env: { ...isolatedEnvironment(home, home), GIT_COMMITTER_DATE: `${day}T00:00:00Z` },
        encoding: "utf8",
      }).trim();
    git("2026-01-01", "init", "-q");
    git("2026-01-01", "add", ".");
    git("2026-01-01", "commit", "-qm", "First");
    const command = `cat > a.js <<'END'\n${MINE}${THEIRS}END`;
    new ClaudeSession({ id: "s", cwd }).prompt("Add two").call("Bash", { command }).save(home);
    put(file, MINE + THEIRS);
    return { home, file, git };
  }

  it("names the session, the edit and the prompt, and leaves what git had before", async () => {
    const { home, file } = project();
    const service = await open(home, { runGit: true });
    const { ranges, sessions } = await service.blame(file);
    const [{ eventId }] = (await service.fileHistory(file))[0].writes;
    const edit = { timestamp: "2026-10-01T09:00:01.000Z", eventId, recordedPath: file, model: "claude-sonnet-4-5" };
    assert.deepEqual(ranges, [{ start: 2, end: 2, sessionId: "s", agent: "claude-code", prompt: "Add two", ...edit }]);
    assert.deepEqual(sessions, [await service.getSessionMetadata("s")]);
  });

  it("works outside a repository, where there is nothing to warn of", async () => {
    const { home, file } = project();
    fs.rmSync(path.join(home, "app/.git"), { recursive: true });
    const blame = await (await open(home)).blame(file);
    assert.deepEqual(spans(blame), [[1, 2]]);
    assert.equal(blame.warnings, undefined);
  });

  it("gives a rewrite none of the person's lines where git may not run, and says why", async () => {
    const { home, file } = project();
    const blame = await (await open(home)).blame(file);
    assert.deepEqual(spans(blame), []);
    assert.match(String(blame.warnings), /not trusted/);
  });

  it("works on an unsaved text", async () => {
    const { home, file } = project();
    const text = `// new\n\n${MINE}typing\n${THEIRS}`;
    assert.deepEqual(spans(await (await open(home, { runGit: true })).blame(file, { text })), [[5, 5]]);
  });

  it("blames a commit's version", async () => {
    const { home, file, git } = project();
    const first = git("2026-01-01", "rev-parse", "HEAD");
    git("2026-10-02", "commit", "-qam", "Second");
    put(file, "");
    const service = await open(home, { runGit: true });
    assert.deepEqual(spans(await service.blame(file, { revision: first })), []);
    assert.deepEqual(spans(await service.blame(file, { revision: git("2026-10-02", "rev-parse", "HEAD") })), [[2, 2]]);
  });

  it("refuses a file that is missing, binary or too large, by name", async () => {
    const home = scratch();
    const service = await open(home);
    await assert.rejects(service.blame(path.join(home, "no.js")), /no\.js does not exist/);
    await assert.rejects(service.blame(home), /is not a file/);
    await assert.rejects(service.blame(put(path.join(home, "a.png"), "PNG\0")), /a\.png is binary/);
    await assert.rejects(service.blame(put(path.join(home, "a.log"), "x".repeat(2 ** 23 + 1))), /larger than 8 MiB/);
  });
});
