import assert from "node:assert/strict";
import { resolve } from "node:path";
import { resolveFolders } from "../../src/extension/transcript-folders";

describe("resolveFolders", () => {
  const [base, home] = [resolve("/shop"), resolve("/home/me")];

  it("starts ~ at the home folder and a relative path at the base", () => {
    assert.deepEqual(
      resolveFolders(["~", "~/logs", "logs/", "../logs", "~logs", " /var/logs "], base, home),
      ["/home/me", "/home/me/logs", "/shop/logs", "/logs", "/shop/~logs", "/var/logs"].map((path) => resolve(path)),
    );
  });

  it("takes a lone string for a list of one", () => {
    assert.deepEqual(resolveFolders("logs", base, home), [resolve("/shop/logs")]);
  });

  it("ignores what is no path, and never takes a blank for the base", () => {
    for (const setting of [undefined, null, 7, {}, ["", "  ", 7, null, ["logs"]]]) {
      assert.deepEqual(resolveFolders(setting, base, home), []);
    }
  });
});
