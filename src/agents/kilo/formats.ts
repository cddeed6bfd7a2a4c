// Kilo Code's CLI and extension are built on OpenCode 1, and write its formats.
import path from "node:path";
import type { Database } from "../../sqlite/database";
import type { Opening, WholeFormat } from "../agent";
import { databaseFormatWith } from "../opencode/database";
import { exportFormat } from "../opencode/export";
import type { Message } from "../opencode/session";
import { storageFormat } from "../opencode/storage";
import { Tables } from "../opencode/tables";
import { columnsOf, readDatabase } from "../reading/databases";

/** A session names the release that wrote it. Kilo's go on from its extension's numbers, far above OpenCode's. */
const FIRST_MAJOR_VERSION = 7;

const isKilosVersion = (version: unknown) =>
  typeof version === "string" && Number.parseInt(version, 10) >= FIRST_MAJOR_VERSION;

const namesKilosVersion = ({ text }: Opening) => isKilosVersion(/"version"\s*:\s*"([^"]*)"/.exec(text)?.[1]);

const isKilosDatabase = (opened: Database) =>
  columnsOf(opened, "kilo_board").length > 0 ||
  new Tables(opened).sessions().some(({ version }) => isKilosVersion(version));

/** OpenCode's format under another name, for the files that have a sign of Kilo. */
function borrowed(format: WholeFormat, hasSign: (opening: Opening, file: string) => boolean): WholeFormat {
  return {
    ...format,
    name: format.name.replace("opencode", "kilo"),
    recognises: (opening, file) => format.recognises(opening, file) && hasSign(opening, file),
    isSigned: () => true,
  };
}

/** The extension imports an older task without its tokens. The task's own files count, so the copy is only shown. */
function withoutImportedWork(message: Message): Message {
  if (!message.id.startsWith("msg_migrated_")) return message;
  const parts = message.parts.filter(({ type }) => type === "text").map((part) => ({ ...part, synthetic: true }));
  return { ...message, parts };
}

const databaseFormat = databaseFormatWith(withoutImportedWork);

const database: WholeFormat = {
  ...borrowed(databaseFormat, (_, file) => /^kilo\b/i.test(path.basename(file)) || readDatabase(file, isKilosDatabase)),
  // That one is a queue of what Kilo uploads, and repeats the sessions.
  owns: (relative) => databaseFormat.owns(relative) && relative !== "session-export.db",
};

export const formats = [
  database,
  borrowed(storageFormat, (opening, file) => /[\\/]kilo[\\/]storage[\\/]/.test(file) || namesKilosVersion(opening)),
  borrowed(exportFormat, namesKilosVersion),
];
