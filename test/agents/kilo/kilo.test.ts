import assert from "node:assert/strict";
import path from "node:path";
import { kilo } from "../../../src/agents/kilo";
import { recognise } from "../../../src/agents/recognise";
import { readSource, writeDatabase } from "../../support/databases";
import { put, scratch } from "../../support/scratch";
import { useServices } from "../../support/service";
import { assistant, edit, insertSession, saveSession, START, tool, user } from "../opencode/examples";
import { ROWS, saveTask } from "../roo/examples";

describe("Kilo Code", () => {
  const { open } = useServices();

  it("follows the variables that move its files", () => {
    const folders = kilo.folders({ home: "/h", env: { XDG_DATA_HOME: "/data", KILO_DB: "k.db" }, platform: "linux" });
    assert.deepEqual(
      folders.slice(0, 3).map((one) => path.resolve(one)),
      ["/data/kilo", "/data/kilo/storage/session", "/data/kilo/k.db"].map((one) => path.resolve(one)),
    );
  });

  it("is told from OpenCode by its database's name, its own table or its version", () => {
    const agentOf = (name: string, sql = "") => {
      const file = writeDatabase(path.join(scratch(), name), (database) => {
        insertSession(database, "ses_a", [user(1, "Go")]);
        database.exec(sql);
      });
      return recognise(file)?.agent.id;
    };
    const version = (number: string) => `ALTER TABLE session ADD version DEFAULT '${number}'`;
    assert.deepEqual(
      [
        agentOf("kilo-beta.db"),
        agentOf("backup.db", "CREATE TABLE kilo_board (objective)"),
        agentOf("backup.db", version("7.7.9")),
        agentOf("backup.db", version("1.19.5")),
        agentOf("kilometres.db"),
      ],
      ["kilo", "kilo", "kilo", "opencode", "opencode"],
    );
  });

  it("is told from OpenCode by its export's version", () => {
    const agentOf = (version: string) =>
      recognise(put(path.join(scratch(), "a.json"), JSON.stringify({ info: { id: "ses_a", version }, messages: [] })))
        ?.agent.id;
    assert.deepEqual([agentOf("7.7.9"), agentOf("1.19.5")], ["kilo", "opencode"]);
  });

  it("leaves a subagent's cost out of the request that started it", () => {
    const reply = assistant(1, [tool("task", {}), { type: "step-finish", cost: 1 }], { cost: 3 });
    const { events } = readSource(kilo.formats[0], saveSession(scratch(), "ses_a", [reply], {}, "kilo"), "ses_a");
    assert.equal(events.at(-1).costUsd, 1);
  });

  it("counts an imported task by its own files, and resumes only what the database has", async () => {
    const home = scratch();
    saveTask(home, "0199-task", { ui_messages: ROWS }, "kilocode.kilo-code");
    const copied = [user(1, "Raise the limit"), assistant(2, [tool("apply_diff", {})], { tokens: { input: 0 } })];
    const file = saveSession(home, "migrated_1", [...copied, user(50, "Go on"), assistant(51, [])], {}, "kilo");
    writeDatabase(file, (database) => {
      database.exec(`UPDATE message SET id = 'own' || id WHERE time_created >= ${START + 50_000};
        UPDATE part SET message_id = 'own' || message_id WHERE time_created >= ${START + 50_000}`);
    });
    const sessions = await (await open(home)).listSessions();
    assert.deepEqual(
      Object.fromEntries(
        sessions.map((one) => [one.id, [one.agent, one.promptCount, one.toolCalls, one.isEditorOnly]]),
      ),
      { "0199-task": ["kilo", 1, 0, true], migrated_1: ["kilo", 1, 0, undefined] },
    );
  });

  it("counts a subagent once, although a fork copies it under a new id", async () => {
    const home = scratch();
    const main = [user(1, "Go"), assistant(2, [tool("task", {})])];
    const child = [user(3, "Brief"), assistant(4, [edit("b.ts")])];
    saveSession(home, "ses_a", main, {}, "kilo");
    saveSession(home, "ses_b", child, { parent: "ses_a", second: 3 }, "kilo");
    saveSession(home, "ses_fork", [...main, user(11, "Otherwise"), assistant(12, [])], { second: 10 }, "kilo");
    saveSession(home, "ses_copy", child, { parent: "ses_fork", second: 10 }, "kilo");
    const sessions = await (await open(home)).listSessions();
    assert.deepEqual(
      sessions.map((one) => [one.id, one.toolCalls, one.tokens.input]),
      [
        ["ses_fork", 0, 100],
        ["ses_a", 2, 200],
      ],
    );
  });
});
