import assert from "node:assert/strict";
import { Files, heldInMemory } from "../../src/agents/reading/bytes";
import type { Carrier } from "../../src/service/origins/origin";
import type { SessionService } from "../../src/service/session-service";
import { sha256 } from "../../src/store/sha256";
import { ClaudeSession } from "../support/claude";
import { scratch } from "../support/scratch";
import { useServices } from "../support/service";

/** One other machine, whose transcripts are in memory and are stamped by their content. */
class StandInOrigin implements Carrier {
  readonly kind = "sync";
  readonly path = "laptop";
  readonly texts = new Map<string, string>();
  failure?: Error;

  stamp() {
    return JSON.stringify([[...this.texts], this.failure?.message]);
  }

  async origins() {
    if (this.failure) throw this.failure;
    const files = [...this.texts].map(([path, text]) => ({
      path,
      stamp: sha256(text),
      size: text.length,
      modifiedMs: 0,
    }));
    const list = async () => ({ files: new Map(files.map((file) => [file.path, file])), unreadable: [] });
    return { origins: [{ key: "laptop", name: "laptop", list }], unreadable: [] };
  }

  open({ path }: { path: string }) {
    const text = this.texts.get(path);
    return Files.only(new Map([[path, heldInMemory(Buffer.from(text), sha256(text))]]));
  }
}

/** The session "s" with these prompts. Two copies share a record as long as their prompts agree. */
function copyWith(...prompts: string[]) {
  const session = new ClaudeSession({ id: "s" });
  prompts.forEach((prompt, at) => session.prompt(prompt, { uuid: prompts.slice(0, at + 1).join("-") }));
  return session;
}

/** By session, the prompts that count for it, read back from wherever they are. */
async function promptsOf(service: SessionService) {
  await service.refresh();
  const found: Record<string, string[]> = {};
  for (const { id, promptCount } of await service.listSessions()) {
    const { events } = await service.transcript(id);
    found[id] = events.flatMap((event) => (event.kind === "prompt" && !event.inherited ? event.text : []));
    assert.equal(promptCount, found[id].length);
  }
  return found;
}

describe("a session that several origins hold", () => {
  const { open } = useServices();

  async function world() {
    const home = scratch();
    const origin = new StandInOrigin();
    const service = await open(home, { synced: [origin], archive: false });
    // Both go by the same path, which is another file in each.
    const path = copyWith().fileIn(home);
    const here = (prompts: string[]) => copyWith(...prompts).save(home);
    const there = (prompts: string[]) => origin.texts.set(path, copyWith(...prompts).text);
    return { service, origin, here, there };
  }

  const cases = [
    { name: "counts once if the copies are equal", here: ["a", "b"], there: ["a", "b"], counted: { s: ["a", "b"] } },
    { name: "counts by this machine's fuller copy", here: ["a", "b"], there: ["a"], counted: { s: ["a", "b"] } },
    { name: "counts by another machine's fuller copy", here: ["a"], there: ["a", "b"], counted: { s: ["a", "b"] } },
    {
      name: "is kept twice if it went on differently",
      here: ["a", "b"],
      there: ["a", "c"],
      counted: { s: ["a", "b"], "s@laptop": ["c"] },
    },
  ];
  for (const one of cases) {
    for (const first of ["here", "there"] as const) {
      it(`${one.name}, when it is ${first} first`, async () => {
        const { service, here, there } = await world();
        if (first === "here") here(one.here);
        else there(one.there);
        assert.deepEqual(await promptsOf(service), { s: one[first] });
        if (first === "here") there(one.there);
        else here(one.here);
        assert.deepEqual(await promptsOf(service), one.counted);
      });
    }
  }

  it("is read from this machine in a tie", async () => {
    const { service, origin, here, there } = await world();
    there(["a"]);
    await service.refresh();
    here(["a"]);
    await service.refresh();
    origin.open = () => assert.fail("not this copy");
    assert.deepEqual(await promptsOf(service), { s: ["a"] });
  });

  it("follows its copies as they grow, part, meet again and go", async () => {
    const { service, origin, here, there } = await world();
    const after = async (change: () => unknown, counted: object) => {
      change();
      assert.deepEqual(await promptsOf(service), counted);
    };
    here(["a"]);
    await after(() => there(["a", "b"]), { s: ["a", "b"] });
    await after(() => here(["a", "c"]), { s: ["a", "c"], "s@laptop": ["b"] });
    await after(() => there(["a", "b", "d"]), { s: ["a", "c"], "s@laptop": ["b", "d"] });
    await after(() => there(["a", "c", "e"]), { s: ["a", "c", "e"] });
    await after(() => origin.texts.clear(), { s: ["a", "c"] });
  });

  it("forgets a fork and keeps the session, also when the fork goes on", async () => {
    const { service, here, there } = await world();
    here(["a", "b"]);
    there(["a", "c"]);
    await service.refresh();
    await service.forget(["s@laptop"]);
    assert.deepEqual(await promptsOf(service), { s: ["a", "b"] });
    there(["a", "c", "d"]);
    assert.deepEqual(await promptsOf(service), { s: ["a", "b"] });
  });

  it("stays while an origin cannot be listed, and doctor says why", async () => {
    const { service, origin, there } = await world();
    there(["a"]);
    await service.refresh();
    origin.failure = new Error("the drive is not mounted");
    assert.deepEqual(await promptsOf(service), { s: ["a"] });
    assert.deepEqual((await service.doctor()).warnings, ["laptop: could not be read: the drive is not mounted"]);
  });
});
