import assert from "node:assert/strict";
import fs from "node:fs";
import { join } from "node:path";
import { ClaudeSession, uuid } from "../support/claude";
import { sessionWithEverything } from "../support/hostile-session";
import { put } from "../support/scratch";
import { SECRETS } from "../support/secrets";
import { createHistory } from "./history";

const FORMATS = ["html", "markdown", "json"];
// eslint-disable-next-line no-control-regex -- what must not reach a terminal
const CONTROL = /[\x00-\x08\x0b-\x1f\x7f-\x9f]/;

describe("backstory export and show", () => {
  const session = sessionWithEverything();
  const { id } = session;
  const long = new ClaudeSession({ id: uuid("long") }).prompt("Build").call(
    "Bash",
    { command: "make" },
    // The token lies across the place where Markdown cuts.
    {
      output: `${"x".repeat(14_990)} ${SECRETS.npm}\n${"line\n".repeat(200_000)}the middle\n${"line\n".repeat(5000)}the result`,
    },
  );
  let cli, transcript;

  before(() => {
    cli = createHistory();
    transcript = session.save(cli.home);
    long.save(cli.home);
  });

  for (const format of FORMATS) {
    it(`masks and counts the secrets in ${format}, and passes no escape on`, () => {
      const text = cli.text(["export", id.slice(0, 8), "--format", format]);
      for (const secret of Object.values(SECRETS)) assert.ok(!text.includes(secret), secret);
      assert.match(text, /4 secrets masked|"maskedSecrets": 4/);
      assert.match(text, /All done\./);
      assert.match(text, /half \ufffd pair/);
      assert.doesNotMatch(text, CONTROL);
    });
  }

  it("leaves secrets with --no-mask, and says so", () => {
    const text = cli.text(["export", id, "--no-mask"]);
    assert.ok(text.includes(SECRETS.password));
    assert.match(text, /Secrets were not masked/);
  });

  it("cuts a long output in the middle after masking it, and keeps all of it in JSON", () => {
    for (const format of ["html", "markdown"]) {
      const text = cli.text(["export", long.id, "--format", format]);
      assert.ok(text.length < 200_000);
      assert.match(text, /characters (?:left out|are not shown)/);
      assert.match(text, /xxxx[^]*the result/);
      assert.doesNotMatch(text, /npm_|the middle/);
    }
    assert.match(cli.json(["export", long.id]).events[1].output, /the middle/);
  });

  it("writes a file in the format that its name says", () => {
    const path = join(cli.repository, "new", "session.html");
    assert.deepEqual(cli.json(["export", id, "--output", "new/session.html"]), { path, maskedSecrets: 4 });
    assert.match(fs.readFileSync(path, "utf8"), /^<!doctype html>/);
    assert.equal(cli.text(["export", id, "-o", path]), `Wrote ${path}. 4 secrets masked.\n`);
  });

  it("names the time zone of its times", () => {
    assert.match(cli.text(["export", id], { TZ: "America/New_York" }), /## Prompt · 2026-10-01 05:00 UTC-4 /);
  });

  it("prints one JSON value with --json", () => {
    assert.match(cli.json(["export", id, "--format", "markdown"]).text, /^# Deploy/);
  });

  it("never writes over an agent's file, by any of its names", () => {
    const [link, alias] = [join(cli.home, "link.md"), join(cli.home, "alias.md")];
    fs.symlinkSync(transcript, link);
    fs.linkSync(transcript, alias);
    const settings = put(join(cli.home, ".claude", "settings.json"), "{}");
    const folder = join(cli.home, "kept");
    const named = put(join(folder, "a.jsonl"), new ClaudeSession({ id: uuid("named") }).prompt("Hi").text);
    for (const file of [transcript, link, alias, settings, named, join(transcript, "..", "new.md")]) {
      const { status, stderr } = cli.run(["export", id, "--output", file, "--transcripts", folder]);
      assert.equal(status, 1, file);
      assert.match(stderr, /an agent's own files/);
    }
    assert.equal(fs.readFileSync(transcript, "utf8"), session.text);
  });

  it("tells a wrong call from a failure", () => {
    assert.equal(cli.run(["export", id, "--format", "pdf"]).status, 2);
    assert.equal(cli.run(["export", "no-such-id"]).status, 1);
    assert.match(cli.run(["export", id, "--output", cli.repository]).stderr, /cannot be written/);
  });

  it("shows the timeline with no escape of the transcript's", () => {
    const text = cli.text(["show", id]);
    assert.match(text, /09:00 {2}Prompt {2}1 image\n +Deploy/);
    assert.match(text, /Edit {2}src\/pay\.js {2}\+\d+ −1 · 1s\n +@@\n +-const key = '';/);
    assert.match(text, /Bash .* failed/);
    assert.doesNotMatch(text, CONTROL);
  });

  it("shows all of a long output only with --full", () => {
    assert.match(cli.text(["show", long.id]), /more lines\n\n.*--full/);
    assert.match(cli.text(["show", long.id, "--full"]), /the middle/);
  });

  it("gives the events with show --json", () => {
    const kinds = cli.json(["show", id]).map(({ kind }) => kind);
    assert.deepEqual(kinds, ["prompt", "thinking", "reply", "tool", "tool", "tool", "tool", "reply"]);
  });
});
