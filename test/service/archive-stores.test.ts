// Stores that releases have written, and what another process of the first release does to one.
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { sha256 } from "../../src/store/sha256";
import { filesUnder, holdersOf, useArchives } from "../support/archive";
import { put, scratch } from "../support/scratch";
import { idsOf } from "../support/service";

const WORDS = {
  plain: ["apple"],
  joined: ["banana", "cherry", "lemon"],
  aside: ["damson", "mango", "nectarine"],
  edited: ["elder"],
  shortened: ["hazel", "jujube", "kiwi", "olive"],
};

describe("a store", () => {
  const { open, archived } = useArchives();

  for (const fixture of ["first-release", "generations"]) {
    it(`opens whole, and restores every record under another home: ${fixture}`, async () => {
      const store = path.join(scratch(), "store");
      fs.cpSync(path.join(__dirname, "../../fixtures/stores", fixture), store, { recursive: true });
      const copies = () => filesUnder(path.join(store, "archive")).filter((file) => !file.endsWith("lock"));
      const before = copies();
      const service = await open(scratch(), { store });
      await service.refresh();
      assert.deepEqual(copies(), before);
      assert.deepEqual(idsOf(await service.listSessions()).sort(), Object.keys(WORDS).sort());
      assert.equal((await service.requireSession("plain")).name, "Named by hand");
      assert.equal((await service.requireSession("joined")).pinned, true);
      assert.deepEqual((await service.doctor()).warnings, []);
      assert.deepEqual(await service.search("typo"), []);
      assert.deepEqual(holdersOf(store, "forgottenfig"), []);

      for (const [id, words] of Object.entries(WORDS)) {
        assert.equal((await service.requireSession(id)).promptCount, words.length, id);
        for (const word of words) assert.deepEqual(idsOf(await service.search(word)), [id], word);
        const text = (await service.restore(id)).restored.map((file) => fs.readFileSync(file, "utf8")).join();
        assert.deepEqual(
          words.filter((word) => !text.includes(word)),
          [],
        );
      }
      await service.excludeProjects({ remove: ["/work/client"] });
      assert.deepEqual(idsOf(await service.search("grape")), ["private"]);
    });
  }

  it("loses the words of a session that the first release began to forget", async () => {
    const { store, service } = await archived();
    await service.forget(["two"]);
    put(path.join(store, "forgotten", `${sha256("one").slice(0, 32)}.json`), '{ "version": 1 }');
    assert.match((await service.doctor()).warnings.join(), /forgotten session may be left/);
    await service.refresh();
    assert.deepEqual(holdersOf(store, "yxqwv"), []);
    assert.deepEqual((await service.doctor()).warnings, []);
  });
});
