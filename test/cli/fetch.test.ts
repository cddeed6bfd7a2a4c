import assert from "node:assert/strict";
import path from "node:path";
import { LARGEST_FILE_MIB } from "../../src/service/sharing/names";
import { put } from "../support/scratch";
import { computerOf, teamRepository } from "../support/team";

const ULID = "01K2ZQ7M9R4T6V8X0B3D5F7H9J";
const CHECKPOINT = `refs/entire/checkpoints/9J/${ULID}`;
const BRANCH = "entire/checkpoints/v1";

/** A remote on which Ann has shared a session, and that session's file. */
async function shared() {
  const remote = teamRepository();
  const ann = computerOf("Ann", remote);
  ann.session("one");
  await ann.share("one");
  const [ref = ""] = remote.refs();
  return { remote, ann, ref, text: `${remote.git("show", `${ref}:sessions/one.lines.jsonl`)}\n` };
}

describe("backstory fetch", function () {
  this.timeout(120_000);

  for (const options of [["--single-branch"], ["--depth=1"]]) {
    it(`gets the refs that hold sessions, and no others, in a clone made with ${options.join(" ")}`, async () => {
      const { remote } = await shared();
      const others = ["refs/entire/checkpoints/v2/main", "refs/heads/entire/abcdef0-123456", "refs/notes/ai-stash"];
      for (const ref of [CHECKPOINT, `refs/heads/${BRANCH}`, "refs/notes/ai", ...others]) remote.write(ref, { ref });
      const bob = computerOf("Bob", remote, ...options);
      assert.deepEqual(await bob.fetch(), ["one"]);
      const refs = bob.git("for-each-ref", "--format=%(refname)").split("\n");
      assert.deepEqual(
        refs.filter((ref) => /entire|notes/.test(ref)),
        [CHECKPOINT, "refs/notes/ai-remote/origin", `refs/remotes/origin/${BRANCH}`],
      );
    });
  }

  it("gets the files that a partial clone lacks", async () => {
    const { remote } = await shared();
    remote.git("config", "uploadpack.allowFilter", "true");
    remote.write(`refs/heads/${BRANCH}`, { file: "only on the branch" });
    const bob = computerOf("Bob", remote, "--filter=blob:none");
    assert.deepEqual(await bob.fetch(), ["one"]);
    assert.doesNotMatch(bob.git("rev-list", "--objects", "--missing=print", `origin/${BRANCH}`), /^\?/m);
  });

  it("moves a checkpoint only forwards, and deletes none", async () => {
    const remote = teamRepository();
    remote.write(CHECKPOINT, { file: "first" });
    const bob = computerOf("Bob", remote);
    await bob.fetch();
    const second = remote.write(CHECKPOINT, { file: "second" }, { isOnTop: true });
    await bob.fetch();
    remote.write(CHECKPOINT, { file: "unrelated" });
    await bob.fetch();
    remote.git("update-ref", "-d", CHECKPOINT);
    await bob.fetch();
    assert.equal(bob.git("rev-parse", CHECKPOINT), second);
  });

  it("drops the sessions of a ref that is gone, and of a remote that is", async () => {
    const { remote, ref } = await shared();
    const bob = computerOf("Bob", remote);
    await bob.fetch();
    bob.git("remote", "rename", "origin", "central");
    await bob.fetch();
    assert.deepEqual(await bob.ids(), ["one"]);
    remote.git("update-ref", "-d", ref);
    await bob.fetch();
    assert.deepEqual(await bob.ids(), []);
  });

  it("skips what is odd, huge or newer by name, and doctor says so", async () => {
    const { remote, text } = await shared();
    const many = Object.fromEntries(Array.from({ length: 300 }, (_, n) => [`folder${n}/file`, ""]));
    remote.write("refs/backstory/v2/later", { "sessions/later.lines.jsonl": text });
    remote.write("refs/backstory/v1/wide", many);
    remote.write("refs/backstory/v1/odd/name", { file: "" });
    remote.git("update-ref", "refs/backstory/v1/blob", remote.git("rev-parse", "main:a.js"));
    remote.write("refs/backstory/v1/mixed", {
      "sessions/a b.lines.jsonl": text,
      "sessions/deep/er.lines.jsonl": text,
      "sessions/huge.full.jsonl": "x".repeat(LARGEST_FILE_MIB * 2 ** 20 + 1),
      "sessions/good.lines.jsonl": text.replace('"one"', '"good"'),
    });
    const bob = computerOf("Bob", remote);
    const { sessions, warnings } = await bob.json("fetch");
    assert.deepEqual(sessions, ["good", "one"]);
    assert.match(warnings.join(), /odd\/name[^]*v1\/blob/);
    const { stdout } = await bob.run("doctor");
    for (const named of [
      /v2\/later.*newer Backstory/,
      /v1\/wide.*more than/,
      /a b\.lines/,
      /sessions\/deep/,
      /huge.*larger/,
    ])
      assert.match(stdout, named);
    assert.match(stdout, /^ann-\w+ +Ann +1\b/m);
    assert.doesNotMatch(stdout, /No folder has a session/);
  });

  it("keeps my session when another person uses its id, and doctor names theirs", async () => {
    const { remote, ann, text } = await shared();
    remote.write("refs/backstory/v1/theirs", { "sessions/one.lines.jsonl": text });
    assert.deepEqual([await ann.fetch(), await ann.ids()], [[], ["one"]]);
    assert.deepEqual((await ann.json("doctor")).warnings, [
      "mallory-eirs: its session one has the id of one of yours, and was set aside",
    ]);
  });

  it("is offered where commits name sessions that are not here, until it has been tried", async () => {
    const remote = teamRepository();
    remote.write("refs/heads/main", { "b.js": "" }, { message: `Add\n\nEntire-Checkpoint: ${ULID}`, isOnTop: true });
    const bob = computerOf("Bob", remote);
    for (const command of ["list", "doctor"]) {
      const { stdout } = await bob.run(command);
      assert.match(stdout, /`backstory fetch` gets them/);
      assert.doesNotMatch(stdout, /No problems found/);
    }
    await bob.fetch();
    assert.doesNotMatch((await bob.run("list")).stdout, /gets them/);
  });

  it("tells of a repository that only the data names, and does not add it", async () => {
    const bob = computerOf("Bob", teamRepository());
    const settings = { strategy_options: { checkpoint_remote: { provider: "none", repo: "shop/sessions" } } };
    put(path.join(bob.root, ".entire/settings.json"), JSON.stringify(settings));
    assert.match((await bob.run("fetch")).stdout, /kept in shop\/sessions\. If you trust that/);
    assert.equal(bob.git("remote"), "origin");
  });
});
