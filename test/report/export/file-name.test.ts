import assert from "node:assert/strict";
import { fileNameOf } from "../../../src/report/export/wording";
import { SECRETS } from "../../support/secrets";

describe("an export's file name", () => {
  const nameOf = (title) => fileNameOf({ startTime: "2026-03-01T12:00:00", title });

  it("has the day and plain words, never a path or a token", () => {
    assert.equal(nameOf(`Réparer ../login with ${SECRETS.github}, today.`), "2026-03-01-réparer-with-today");
    assert.equal(nameOf("#12"), "2026-03-01-session");
  });
});
