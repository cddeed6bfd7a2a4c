import assert from "node:assert/strict";
import manifest from "../../package.json";
import { checkSetting, SETTING_IDS, type SettingId } from "../../src/extension/setting-values";
import { EVERY_SETTING } from "./every-setting";

const declared = manifest.contributes.configuration.properties;
const ids = Object.keys(declared).sort() as SettingId[];

/** As the editor hands over an object. */
const proxied = (value: unknown) =>
  typeof value === "object" && value !== null
    ? new Proxy(value, { get: (target, name) => proxied(Reflect.get(target, name)) })
    : value;

describe("the settings' values", () => {
  it("are checked, and have an example, for each setting of the manifest", () => {
    assert.deepEqual(SETTING_IDS.filter((id) => id.startsWith("backstory.")).sort(), ids);
    assert.deepEqual(Object.keys(EVERY_SETTING).sort(), ids);
  });

  for (const id of ids) {
    it(`of ${id} are the manifest's default, or plain data that can be sent to another process`, () => {
      assert.deepEqual(checkSetting(id, undefined).value, declared[id].default);
      assert.notDeepEqual(EVERY_SETTING[id], declared[id].default);
      for (const given of declared[id].enum ?? [EVERY_SETTING[id]]) {
        const { value, problem } = checkSetting(id, proxied(given));
        assert.deepEqual(structuredClone(value), given);
        assert.equal(problem, undefined);
      }
    });

    it(`of ${id} fall back to the default, with a reason, if they are bad`, () => {
      for (const given of [-7, [7], [null], { a: 7 }, "\0"]) {
        const { value, problem } = checkSetting(id, given);
        assert.deepEqual(value, declared[id].default);
        assert.ok(problem, JSON.stringify(given));
      }
    });
  }

  it("keep the sound entries beside a bad one", () => {
    assert.deepEqual(checkSetting("backstory.transcriptFolders", ["~/kept", 7]).value, ["~/kept"]);
    const { value, problem } = checkSetting("backstory.pathMappings", { "/a": "b", relative: "c", "~/d": "e" });
    assert.deepEqual(value, { "/a": "b", "~/d": "e" });
    assert.match(problem, /"relative"/);
  });

  it("take git.path in each of its forms", () => {
    assert.deepEqual(
      [null, "/bin/git", ["/a/git", "/b/git"]].map((given) => checkSetting("git.path", given)),
      [{ value: [] }, { value: ["/bin/git"] }, { value: ["/a/git", "/b/git"] }],
    );
  });
});
