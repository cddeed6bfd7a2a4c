// Another machine's session in the checkout here.
import assert from "node:assert/strict";
import fs from "node:fs";
import { createRequire } from "node:module";
import path from "node:path";
import { Files, heldInMemory } from "../../src/agents/reading/bytes";
import type { Carrier } from "../../src/service/origins/origin";
import { filesUnder, holdersOf } from "../support/archive";
import { ClaudeSession } from "../support/claude";
import { useRepositories } from "../support/git";
import { put, scratch } from "../support/scratch";
import { idsOf } from "../support/service";
import { chunksIn, promptsOn, useMachines } from "../support/sync";

describe("a session of another machine", () => {
  const { machine, pair } = useMachines();
  const repository = useRepositories();

  /** The session touches no file, so only what its machine says can tie it to the laptop's clone. */
  async function world(remote: "network" | "path" | "none" = "network") {
    const { cwd, git } = repository();
    put(path.join(cwd, "src", "a.js"), "a\n");
    git("add", ".");
    git("commit", "-qm", "Start");
    const [folder, clone] = [scratch(), path.join(scratch(), "shop")];
    git("clone", "-q", cwd, clone);
    git("-C", clone, "remote", "remove", "origin");
    const remotes = {
      network: ["git@example.com:acme/shop.git", "https://example.com/acme/shop"],
      path: ["/mnt/nas/shop.git", "/Volumes/nas/shop.git"],
      none: [],
    }[remote];
    remotes.forEach((url, at) => git("-C", at === 0 ? cwd : clone, "remote", "add", "origin", url));
    const desktop = await machine(folder, { runGit: true });
    const session = new ClaudeSession({ id: "one", cwd: path.join(cwd, "src") }).prompt("First");
    const file = session.save(desktop.home);
    put(file.replace(".jsonl", "/tool-results/long.txt"), "Long");
    const subagent = new ClaudeSession({ id: "one", cwd }).prompt("Look", { isSidechain: true, uuid: "sub" });
    put(file.replace(".jsonl", "/subagents/agent-a.jsonl"), subagent.text);
    await desktop.service.refresh();
    const openLaptop = () => machine(folder, { runGit: true, workspace: [clone] });
    const here = (home: string) => new ClaudeSession({ id: "one", cwd: path.join(clone, "src") }).fileIn(home);
    return { folder, cwd, clone, desktop, session, file, openLaptop, here };
  }

  const concernsOn = async ({ service }: Awaited<ReturnType<typeof machine>>) => {
    await service.refresh();
    return (await service.resumption("one")).concerns.filter((one) => !one.includes("not installed")).join("\n");
  };

  for (const remote of ["network", "path", "none"] as const) {
    it(`resumes in the checkout here, and stays its project's, with the remote: ${remote}`, async () => {
      const { cwd, clone, file, openLaptop, here } = await world(remote);
      fs.rmSync(cwd, { recursive: true });
      const { service, home } = await openLaptop();
      const start = async () => {
        const { cwd: folder, startIn, args, needsRestoring } = await service.resumption("one");
        assert.deepEqual([folder, startIn, args], [path.join(clone, "src"), folder, ["--resume", "one"]]);
        assert.deepEqual(idsOf(await service.listSessions({ workspace: [clone] })), ["one"]);
        return needsRestoring;
      };
      assert.equal(await start(), true);
      assert.deepEqual(filesUnder(home), []);
      const { restored } = await service.restore("one");
      assert.deepEqual([restored.length, restored.at(-1)], [3, here(home)]);
      assert.deepEqual(fs.readFileSync(here(home)), fs.readFileSync(file));
      assert.equal(await start(), undefined);
    });
  }

  it("is not tied to another repository at the same path", async () => {
    const { cwd, folder } = await world("none");
    const other = repository();
    other.git("commit", "-qm", "Another", "--allow-empty");
    fs.rmSync(cwd, { recursive: true });
    fs.renameSync(other.cwd, cwd);
    const { service } = await machine(folder, { runGit: true, workspace: [cwd] });
    assert.deepEqual(await service.listSessions({ workspace: [cwd] }), []);
    await assert.rejects(service.resumption("one"), /no checkout of that project/);
  });

  it("goes on where it was brought to, though the other machine's path exists here too", async () => {
    const { clone, desktop, session, openLaptop } = await world();
    const { service } = await openLaptop();
    await service.restore("one");
    assert.equal((await service.resumption("one")).startIn, path.join(clone, "src"));
    session.prompt("Second").save(desktop.home);
    for (const one of [desktop.service, service]) await one.refresh();
    assert.equal((await service.resumption("one")).startIn, path.join(clone, "src"));
  });

  it("is not sent from a checkout that is excluded here", async () => {
    const { folder, clone, session, openLaptop, here } = await world();
    const { service, home } = await openLaptop();
    await service.restore("one");
    fs.writeFileSync(here(home), session.prompt("Private zyxqwv").text);
    await service.refresh();
    await service.excludeProjects({ add: [clone] });
    await service.refresh();
    assert.deepEqual(holdersOf(folder, "zyxqwv"), []);
  });

  it("keeps the lines that it wrote outside the repository and moved in", async () => {
    const { cwd, clone, desktop, session, openLaptop } = await world();
    const draft = path.join(scratch(), "draft.js");
    const text = "export const roundTotal = (total) => Math.round(total * 100) / 100;\n";
    session.write(draft, text).call("Bash", { command: `mv "${draft}" "${path.join(cwd, "round.js")}"` });
    session.save(desktop.home);
    await desktop.service.refresh();
    const { ranges } = await (await openLaptop()).service.blame(put(path.join(clone, "round.js"), text));
    assert.deepEqual(
      ranges.map(({ sessionId }) => sessionId),
      ["one"],
    );
  });

  it("is tied to the checkout here when its machine's word arrives late", async () => {
    const { folder, clone, openLaptop } = await world();
    const list = filesUnder(folder).find((file) => file.includes("checkouts.")) ?? "";
    const bytes = fs.readFileSync(list);
    fs.rmSync(list);
    const { service } = await openLaptop();
    assert.deepEqual(await service.listSessions({ workspace: [clone] }), []);
    put(list, bytes);
    await service.refresh();
    assert.deepEqual(idsOf(await service.listSessions({ workspace: [clone] })), ["one"]);
  });

  it("warns of a copy that is behind, and never overwrites it", async () => {
    const { folder, desktop, session, openLaptop, here } = await world();
    const laptop = await openLaptop();
    await laptop.service.restore("one");
    const [brought, before] = [fs.readFileSync(here(laptop.home)), chunksIn(folder)];
    session.prompt("Second").save(desktop.home);
    await desktop.service.refresh();
    const late = chunksIn(folder).find((file) => !before.includes(file)) ?? "";
    fs.renameSync(late, `${late}.part`);
    assert.match(await concernsOn(laptop), /^This copy is behind: a later one from \S+ has not fully arrived\.$/);
    fs.renameSync(`${late}.part`, late);
    assert.match(await concernsOn(laptop), /^This copy is behind: the session went on further on [^\n]+$/);
    await assert.rejects(laptop.service.restore("one"), /Move it away/);
    assert.deepEqual(fs.readFileSync(here(laptop.home)), brought);

    fs.rmSync(here(laptop.home));
    await laptop.service.restore("one");
    assert.equal(await concernsOn(laptop), "");
    fs.writeFileSync(here(laptop.home), session.prompt("Third").text);
    await laptop.service.refresh();
    assert.match(await concernsOn(desktop), /This copy is behind/);
    assert.equal((await desktop.service.resumption("one")).startIn, session.cwd);
  });

  it("warns of a copy that went on differently, and refuses its fork", async () => {
    const { desktop, laptop, session, goOn } = await pair();
    new ClaudeSession({ id: "one", cwd: session.cwd })
      .prompt("Rename zyxqwv")
      .prompt("B", { uuid: "b" })
      .save(laptop.home);
    await laptop.service.refresh();
    await goOn("A");
    assert.match(await concernsOn(desktop), /went on differently/);
    const fork = Object.keys(await promptsOn(desktop)).find((id) => id !== "one") ?? "";
    await assert.rejects(desktop.service.resumption(fork), /Resume it there, or copy it as context/);

    const named = async (id: string) => (await desktop.service.requireSession(id)).id;
    assert.deepEqual([await named("on"), await named(fork.replace("one", "on"))], ["one", fork]);
    assert.deepEqual(await desktop.service.similarIds(["one", fork]), []);
    assert.deepEqual((await desktop.service.forget(["on"]))[0]?.sharedWith, []);
    assert.deepEqual(await promptsOn(desktop), {});
  });

  for (const agent of ["codex", "copilot-cli", "gemini-cli"]) {
    it(`is put where ${agent} finds it`, async () => {
      const [folder, home] = [scratch(), scratch()];
      const { cwd, git } = repository();
      git("commit", "-qm", "Start", "--allow-empty");
      createRequire(__filename)(`../agents/${agent}/examples`).writeExamples(home);
      const { service: desktop } = await machine(folder, {}, home);
      const pathMappings = Object.fromEntries((await desktop.listSessions()).map((one) => [one.cwd ?? "/none", cwd]));
      await (await machine(folder, { runGit: true, pathMappings }, home)).service.refresh();
      await desktop.setSyncFolder(undefined);
      const { service } = await machine(folder, { runGit: true, workspace: [cwd] });
      const sessions = (await service.listSessions({ workspace: [cwd] })).filter((one) => !one.isEditorOnly);
      assert.ok(sessions.length > 0);
      for (const { id, promptCount } of sessions) {
        await service.restore(id);
        const now = await service.requireSession(id);
        assert.deepEqual([now.machine, now.promptCount], [undefined, promptCount], id);
      }
    });
  }
});

describe("a session that came through git", () => {
  const { machine } = useMachines();

  for (const isColleagues of [true, false]) {
    it(`is neither resumed nor restored, if it is ${isColleagues ? "a colleague's" : "the user's"}`, async () => {
      const bytes = Buffer.from(new ClaudeSession({ id: "one" }).prompt("Theirs").text);
      const file = { path: "/projects/app/one.jsonl", stamp: "1", size: bytes.length, modifiedMs: 0 };
      const list = async () => ({ files: new Map([[file.path, file]]), unreadable: [] });
      const clone: Carrier = {
        kind: "clone",
        path: scratch(),
        stamp: () => "1",
        origins: async () => ({
          origins: [{ key: "a", name: "a", author: { name: "Ann" }, isColleagues, list }],
          unreadable: [],
        }),
        open: () => Files.only(new Map([[file.path, heldInMemory(bytes, "1")]])),
      };
      const { service } = await machine(scratch(), { runGit: true, background: true, synced: [clone] });
      const refusal = isColleagues ? /is Ann's, so it cannot .* Copy it as context/ : /came through git/;
      await assert.rejects(service.resumption("one"), refusal);
      await assert.rejects(service.restore("one"), refusal);
    });
  }
});
