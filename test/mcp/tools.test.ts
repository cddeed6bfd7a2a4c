import assert from "node:assert/strict";
import path from "node:path";
import { isolatedEnvironment } from "../../scripts/lib/environment.mjs";
import { linesContext, sessionContext, TOOLS } from "../../src/mcp/tools";
import { ServiceClient } from "../../src/service/process/service-client";
import { ClaudeSession } from "../support/claude";
import { noteOf, setNotes } from "../support/git-ai";
import { code, projectIn } from "../support/project";
import { put, scratch } from "../support/scratch";
import { hostIn } from "../support/host";

const PASSWORD = "Zx9qLm42vTr8";
const TOKEN = `ghp_${"a1B2c3".repeat(6)}`;
const CODE = "export const roundedTotal = Math.round(sumOfTheLines);\n";

describe("the agents' tools", () => {
  let home: string, cwd: string, client: ServiceClient;

  beforeEach(() => {
    home = scratch();
    cwd = path.join(home, "shop");
    put(path.join(cwd, "cart.js"), CODE);
  });

  afterEach(() => client.close());

  const session = (id: string, folder = cwd) => new ClaudeSession({ id, cwd: folder });
  const showEnv = (one: ClaudeSession) =>
    one.call("Bash", { command: "cat .env" }, { output: `DB_PASSWORD=${PASSWORD}\n` });

  /** Through the service's own process, as in an editor. */
  async function serve(sessions: ClaudeSession[], folder = cwd, runGit = false) {
    for (const one of sessions) one.save(home);
    const ignore = () => undefined;
    client = new ServiceClient({
      hostPath: hostIn(isolatedEnvironment(home, path.join(home, "store"))),
      serviceOptions: () => ({ runGit }),
      ...{ onProgress: ignore, onChange: ignore, onWarning: ignore, onRestart: ignore, onStderr: ignore },
    });
    const caller = { service: client.service, scope: { workspace: [folder] }, folder };
    const ask = (name: string, input: object) => TOOLS.find((tool) => tool.name === name).run(caller, input);
    return { caller, ask };
  }

  it("mask everywhere a secret that only another part of the session gives away", async () => {
    const one = session("db")
      .prompt(`Log in with ${PASSWORD} to the numbat`)
      .write("cart.js", CODE)
      .write(`dumps/ ${PASSWORD}`, "rows\n")
      .call("Bash", { command: `login root ${PASSWORD}` }, { error: `${PASSWORD} was refused` });
    for (let i = 0; i < 12; i++) one.reply(`Filler ${i}`);
    const { ask, caller } = await serve([showEnv(one).reply(`I used ${PASSWORD}.`)]);
    const digest = await ask("read_session", { id: "db" });
    for (const answer of [
      digest,
      await ask("read_session", { id: "db", event_id: /failed · event (\w+)/.exec(digest)[1] }),
      await ask("search_sessions", { query: "numbat" }),
      await ask("sessions_by_file", { path: "." }),
      await ask("blame_lines", { path: "cart.js" }),
      await sessionContext(caller, "db"),
    ]) {
      assert.match(answer, /"Log in with \[masked\] to[^]*> Log in with \[masked\] to/);
      assert.doesNotMatch(answer, /Zx9q/);
    }
  });

  it("say what git's notes and trailers say, quoted and masked, and only within the scope", async () => {
    const env = isolatedEnvironment(home, home);
    const project = projectIn(home, cwd, env);
    project.git("init", "-q");
    project.write({ "a.js": code("a", "b") });
    project.git("add", "a.js");
    project.gitOn(
      "2026-11-01",
      "commit",
      "-qm",
      `Use ${TOKEN}`,
      "-m",
      "Amp-Thread-ID: https://ampcode.com/threads/T-bbbbbbbb-1111-4222-8333-444444444444",
    );
    setNotes(cwd, env, { [project.git("rev-parse", "HEAD")]: noteOf("a.js", "1", "claude", "far") });
    const { ask, caller } = await serve([session("far", path.join(home, "other")).prompt("Numbat")], cwd, true);
    const answer = await ask("blame_lines", { path: "a.js" });
    assert.match(
      answer,
      /speak of 2 of 2 lines[^]*## Lines 1\n"Claude Code, by git-ai's note"[^]*## Lines 2\n"Commit names a/,
    );
    assert.doesNotMatch(answer, /No known session|Numbat|a1B2c3/);
    caller.scope.workspace = [path.join(home, "other")];
    assert.doesNotMatch(await ask("blame_lines", { path: "a.js" }), /git-ai|Amp/);
  });

  it("say when blame lacks git's evidence", async () => {
    put(path.join(cwd, ".git/HEAD"), "ref: refs/heads/main\n");
    const { ask } = await serve([session("one").prompt("Fill the cart").write("cart.js", CODE)]);
    assert.match(await ask("blame_lines", { path: "cart.js" }), /may lack their session.*not trusted/);
  });

  it("mask a secret that a title cuts, once the session has grown to give it away", async () => {
    const titles = Array.from({ length: 16 }, (_, i) =>
      session(`s${i}-`).prompt(`${"x".repeat(45 + i * 5)} ${PASSWORD} now`),
    );
    const { ask, caller } = await serve(titles);
    const headings = async () =>
      (await Promise.all(titles.map((_, i) => ask("read_session", { id: `s${i}-` })))).join("\n");
    assert.match(await headings(), /Zx9q\w*…/);
    for (const one of titles) showEnv(one).save(home);
    await caller.service.refresh();
    assert.doesNotMatch(await headings(), /Zx9q/);
  });

  it("answer a right guess at a secret as they do a wrong one", async () => {
    const one = showEnv(session("db").prompt(`Use ${TOKEN} for the wombat`).reply(`Then ${PASSWORD} for the koala`));
    const { ask } = await serve([one]);
    for (const query of ["ghp_a1B2", "Zx9q", "wombat ghp_a1", "wombat Zx9", '"Use ghp_a1', "Lm42"])
      assert.match(await ask("search_sessions", { query }), /\n0 sessions\. Try[^\n]*$/, query);
    assert.match(await ask("search_sessions", { query: "wombat koala" }), /\n1 session\./);
  });

  it("page a search to its last session", async () => {
    const { ask } = await serve(Array.from({ length: 12 }, (_, i) => session(`s${i}`).prompt(`Wombat ${i}`)));
    const [first, second] = [
      await ask("search_sessions", { query: "wombat" }),
      await ask("search_sessions", { query: "wombat", page: 2 }),
    ];
    assert.match(first, /More than 10 sessions; ask for page 2/);
    assert.match(second, /12 sessions\. This is page 2 of 2/);
    assert.equal(new Set((first + second).match(/^> Wombat \d+/gm)).size, 12);
  });

  it("reach the end of an event that a timeline would cut", async () => {
    const { ask } = await serve([session("long").prompt(`${"many\n".repeat(5000)}The koala`)]);
    const [, event_id] = /event (\w+)\n> .*The koala/.exec(await ask("search_sessions", { query: "koala" }));
    const [, last] = /page 1 of (\d+)/.exec(await ask("read_session", { id: "long", event_id }));
    assert.match(await ask("read_session", { id: "long", event_id, page: Number(last) }), /> The koala$/);
  });

  it("drop invisible tag characters", async () => {
    const { ask } = await serve([session("tags").prompt("Round\u{E0001}\u{E0041}\u{E007F} it")]);
    assert.match(await ask("read_session", { id: "tags" }), /"Round it"[^]*> Round it/);
  });

  it("copy a whole plan, and lines under the name given", async () => {
    const plan = `${"Do it with care.\n".repeat(300)}Then rest.`;
    const { ask, caller } = await serve([session("plan").prompt(plan).write("cart.js", CODE)]);
    assert.match(await sessionContext(caller, "plan"), /> Then rest\./);
    assert.doesNotMatch(await ask("read_session", { id: "plan" }), /Then rest/);
    const question = { path: path.join(cwd, "cart.js"), label: "cart.js" };
    assert.match(await linesContext(caller, question), /^# Who wrote "cart.js"[^]*"plan"/);
  });

  it("cover, outside a repository, only the sessions that started in that folder", async () => {
    const elsewhere = session("elsewhere", scratch()).prompt("Wombat").write(path.join(home, ".profile"), CODE);
    const { ask } = await serve(
      [session("own", home).prompt("Wombat"), session("below").prompt("Wombat"), elsewhere],
      home,
    );
    assert.match(await ask("search_sessions", { query: "wombat" }), /\n1 session\.[^]*"own"/);
    assert.match(await ask("sessions_by_file", { path: "." }), /\n0 sessions/);
    await assert.rejects(ask("read_session", { id: "below" }), /not the id of a session/);
  });
});
