// Makes what a program wrote fit to be published: small, and with nothing of the machine that it ran on.
import path from "node:path";
import { parseJson } from "../../src/agents/json";
import { Database } from "../../src/sqlite/database";
import { type Job, type Recipe, RECORDED_HOME } from "./recipe";

/** Nothing in the story is this long. System prompts and tools' descriptions are. */
const LONGEST_TEXT = 1500;
const KEPT_AT_EACH_END = 200;
const ACCOUNT_TABLES = /account|auth|credential|secret/i;

export type Tidy = (text: string) => string;

/** Takes this machine's folders out of a text, also where a name was made from one, as in "-tmp-x-home-dev". */
export function relocator({ scratch, installed, node }: Pick<Job, "scratch" | "installed" | "node">): Tidy {
  const words = scratch.match(/[a-z0-9]+/gi) ?? [];
  const scratchInAnyForm = new RegExp(words.map((word) => `${word}(?:%2F|[^a-z0-9])+?`).join(""), "gi");
  return (text) =>
    text
      .replaceAll(installed, `${RECORDED_HOME}/.local/lib`)
      .replaceAll(node, "/usr/bin")
      .replace(scratchInAnyForm, "")
      .replaceAll(path.basename(scratch), "scratch");
}

/** Tidies JSON, JSON lines or plain text. What needs no cut keeps the program's own layout. */
export function tidier(relocate: Tidy, cut: Recipe["cut"]): Tidy {
  function replacer(key: string, given: unknown) {
    const value = cut ? cut(key, given) : given;
    if (typeof value !== "string" || value.length <= LONGEST_TEXT) return value;
    return cutJson(value) ?? `${value.slice(0, KEPT_AT_EACH_END)} [cut] ${value.slice(-KEPT_AT_EACH_END)}`;
  }
  function cutJson(text: string): string | undefined {
    const value = parseJson(text);
    if (typeof value !== "object") return undefined;
    const smaller = JSON.stringify(value, replacer);
    return smaller === JSON.stringify(value) ? text : smaller + (text.endsWith("\n") ? "\n" : "");
  }
  return (given) => {
    const text = relocate(given);
    return cutJson(text) ?? text.replace(/[^\n]+/g, (line) => cutJson(line) ?? line);
  };
}

const quoted = (name: string) => `"${name.replaceAll('"', '""')}"`;

function tidyTable(database: Database, table: string, tidy: Tidy) {
  for (const { name } of database.all<{ name: string }>("SELECT name FROM pragma_table_info(?)", table)) {
    const column = quoted(name);
    const texts = `SELECT DISTINCT ${column} AS text FROM ${quoted(table)} WHERE typeof(${column}) = 'text'`;
    for (const { text } of database.all<{ text: string }>(texts)) {
      const tidied = tidy(text);
      if (tidied !== text) database.run(`UPDATE ${quoted(table)} SET ${column} = ? WHERE ${column} = ?`, tidied, text);
    }
  }
}

/** Tidies a database in place, and writes it to `copy` with no log beside it and no deleted text in it. */
export function tidyDatabase(file: string, copy: string, tidy: Tidy, emptied?: RegExp) {
  const database = new Database(file);
  try {
    database.exec("PRAGMA foreign_keys = OFF");
    const tables = "SELECT name FROM pragma_table_list WHERE type = 'table' AND name NOT LIKE 'sqlite%'";
    for (const { name } of database.all<{ name: string }>(tables)) {
      if (ACCOUNT_TABLES.test(name) || emptied?.test(name)) database.exec(`DELETE FROM ${quoted(name)}`);
      else tidyTable(database, name, tidy);
    }
    // Each table and index takes at least a page, and most are empty.
    database.exec("PRAGMA page_size = 1024");
    database.run("VACUUM INTO ?", copy);
  } finally {
    database.close();
  }
}
