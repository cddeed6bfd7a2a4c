import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { analyze, parseTranscript } from "../../src";
import { Git } from "../../src/repository/git";
import { remoteRefs } from "../../src/repository/git-transfer";
import { parsePath, pathOf } from "../../src/service/sharing/names";
import { losesWords } from "../../src/service/sharing/share";
import { gitStandIn, itWithShell, script } from "../support/git";
import { put, scratch } from "../support/scratch";
import { setEnvironment, useServices } from "../support/service";
import { bareRepository, computerOf, teamRepository } from "../support/team";
import { until } from "../support/until";

describe("sharing through the service", function () {
  this.timeout(60_000);
  const { open } = useServices();
  const saved = { ...process.env };
  afterEach(() => setEnvironment(saved));

  async function annAtWork(gitPath?: string) {
    const remote = teamRepository();
    const ann = computerOf("Ann", remote);
    const session = ann.session("one");
    setEnvironment(ann.env);
    const service = await open(ann.home, { store: ann.store, runGit: true, workspace: [ann.root], gitPath });
    const preview = (more = {}) => service.previewShare({ ids: ["one"], level: "full", folder: ann.root, ...more });

    /** The remote is then reached through this script, which stands in for ssh and opens no connection. */
    function throughSsh(body: string) {
      ann.git("config", "core.sshCommand", script(path.join(ann.home, "stand-in"), body));
      ann.git("config", "ssh.variant", "simple");
      ann.git("remote", "set-url", "origin", `stand-in.invalid:${remote.folder}`);
    }
    return { remote, ann, session, service, preview, throughSsh };
  }

  it("sends what was previewed, though the session has grown", async () => {
    const { remote, ann, session, service, preview } = await annAtWork();
    const shown = await preview();
    session.prompt("A later thought").save(ann.home);
    await service.refresh();
    await service.share(shown);
    assert.equal(remote.git("show", `${shown.ref}:sessions/one.full.jsonl`), shown.sessions[0]?.text.trim());
    assert.deepEqual(await service.sharedPlaces(["one"]), [
      { id: "one", level: "full", root: ann.root, remote: "origin" },
    ]);
  });

  it("carries a recorded cost, a fast mode and the mark of partial tokens to whoever reads it", async () => {
    const { ann, session, service, preview } = await annAtWork();
    const usage = { input_tokens: 1000, output_tokens: 10 };
    session
      .assistant([{ type: "text", text: "word ".repeat(2000) }], { model: "claude-quince-9", usage })
      .assistant([], { model: "claude-opus-4-6", usage: { ...usage, speed: "fast" } })
      .raw({ type: "cost-state", modelUsage: { "claude-quince-9": { costUSD: 0.25 } } })
      .save(ann.home);
    await service.refresh();
    const file = put(path.join(scratch(), "one.jsonl"), (await preview()).sessions[0]?.text ?? "");
    const { costUsd, recordedCostUsd, isCostPartial } = analyze(await parseTranscript(file));
    assert.deepEqual([costUsd, recordedCostUsd, isCostPartial], [(await service.analytics("one")).costUsd, 0.25, true]);
  });

  it("refuses a preview that a withdrawal, or a new address, has overtaken", async () => {
    const { ann, service, preview } = await annAtWork();
    await service.share(await preview({ level: "lines" }));
    const shown = await preview();
    await service.withdraw(await service.sharedPlaces());
    await assert.rejects(service.share(shown), /was withdrawn/);
    ann.git("remote", "set-url", "origin", bareRepository().folder);
    await assert.rejects(service.share(shown), /address of origin has changed/);
  });

  it("takes only the name of a remote, and only of one that is one repository", async () => {
    const { remote, ann, service, preview } = await annAtWork();
    ann.git("config", "remote.--all.url", remote.folder);
    for (const name of ["--all", remote.folder, "origin main"]) {
      await assert.rejects(preview({ remote: name }), /no remote named/);
      await assert.rejects(service.fetch(ann.root, name), /no remote named/);
    }
    ann.git("remote", "set-url", "--push", "origin", bareRepository().folder);
    await assert.rejects(preview(), /but pushes to/);
  });

  itWithShell("gives the remote's reason for a refused push, and claims nothing", async () => {
    const { remote, service, preview } = await annAtWork();
    const hook = script(path.join(remote.folder, "hooks/pre-receive"), "echo 'Ann may only read' >&2; exit 1");
    await assert.rejects(service.share(await preview()), /could not push to origin.*Ann may only read/);
    assert.deepEqual(await service.sharedPlaces(), []);
    fs.rmSync(hook);
    assert.deepEqual(await service.share(await preview()), { sessions: ["one"] });
  });

  it("keeps what it has while the remote is away, and can still show a preview", async () => {
    const { remote, ann, service, preview } = await annAtWork();
    await service.share(await preview());
    fs.renameSync(remote.folder, `${remote.folder}.away`);
    await assert.rejects(service.fetch(ann.root), /does not appear to be a git repository/);
    await assert.rejects(service.withdraw(await service.sharedPlaces()), /could not reach origin/);
    const { sessions, warnings } = await preview({ mayBeOffline: true });
    assert.deepEqual([sessions[0]?.change, warnings.length], ["unchanged", 1]);
  });

  itWithShell("works through the user's ssh command", async () => {
    const { remote, service, preview, throughSsh } = await annAtWork();
    throughSsh('exec sh -c "git ${2#git-}"');
    await service.share(await preview());
    assert.equal(remote.refs().length, 1);
  });

  itWithShell("leaves ssh no terminal to ask on, and gives its reason", async () => {
    const { preview, throughSsh } = await annAtWork();
    throughSsh("(: </dev/tty) 2>/dev/null || echo 'Host key verification failed.' >&2; exit 255");
    await assert.rejects(preview(), /Host key verification failed.*answers no prompts/);
  });

  itWithShell("lets a credential helper answer, and never asks for a password", async () => {
    const fill = `case "$*" in *ls-remote*) printf 'protocol=https\\nhost=stand-in.invalid\\n' | git -C "$2" credential fill >/dev/null || exit 128;; esac`;
    const { ann, preview } = await annAtWork((await gitStandIn(fill)).path);
    ann.git("config", "core.askPass", script(path.join(ann.home, "ask"), "echo typed"));
    await assert.rejects(preview(), /terminal prompts disabled/);
    ann.git("config", "credential.helper", script(path.join(ann.home, "helper"), "echo username=a; echo password=b"));
    await preview();
  });

  itWithShell("stops a remote that stays silent, with all that git has started", async () => {
    const { ann, throughSsh } = await annAtWork();
    const [started, stopped] = ["started", "stopped"].map((name) => path.join(ann.home, name));
    throughSsh(`trap 'touch "${stopped}"; exit' TERM; touch "${started}"; sleep 50 & wait`);
    const origin = { root: ann.root, name: "origin" };
    const cancelling = new AbortController();
    const cancelled = remoteRefs(new Git().forQuestion(cancelling.signal), origin, []);
    await until(() => fs.existsSync(started));
    cancelling.abort();
    await assert.rejects(cancelled, /cancelled/);
    await until(() => fs.existsSync(stopped));
    await assert.rejects(remoteRefs(new Git({ timeoutMs: 200 }), origin, []), /no answer for 0.2 s/);
  });

  it("makes one plain file name of any id", () => {
    for (const id of ["../up", 'a "b"\nc', "é😀", "one@desk", "50%.full"]) {
      assert.match(pathOf({ id, level: "lines" }), /^sessions\/[\w%-]+\.lines\.jsonl$/);
      assert.equal(parsePath(pathOf({ id, level: "lines" }))?.id, id);
    }
  });

  it("tells a file that has grown from one that has lost words", () => {
    const before = '{"end":"2026-01-01T10:00:00.000Z","tokens":12345}\n{"text":"use hunter22"}\n';
    const grown = `${before.replace("10:00", "11:30").replace("12345", "67890")}{"text":"more"}\n`;
    assert.equal(losesWords(before, grown), false);
    assert.equal(losesWords(before, grown.replace("hunter22", "[masked]")), true);
  });
});
