import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { createProfile } from "../scripts/lib/profile.mjs";
import { scratch } from "./support/scratch";

describe("the editor profile of npm start", () => {
  it("keeps the settings that the user changed", () => {
    const folder = scratch();
    const file = join(folder, "data/User/settings.json");
    const { args } = createProfile(folder);
    writeFileSync(file, '{ "backstory.archive": false }');
    assert.deepEqual(createProfile(folder).args, args);
    assert.equal(readFileSync(file, "utf8"), '{ "backstory.archive": false }');
  });
});
