import fs from "node:fs";
import path from "node:path";
import { setTimeout } from "node:timers/promises";
import { Database } from "../sqlite/database";
import { isLocked } from "../sqlite/errors";
import { makeFolder } from "./replace-file";

const LOCK_RETRY_MS = 25;

function tryLock(lock: Database): boolean {
  try {
    lock.exec("PRAGMA journal_mode = MEMORY; BEGIN IMMEDIATE");
    return true;
  } catch (error) {
    if (isLocked(error)) return false;
    throw error;
  }
}

/** One at a time, among all processes. The lock is SQLite's, which the system lifts when its holder dies. */
export async function withLock<T>(file: string, work: () => T | Promise<T>): Promise<T> {
  makeFolder(path.dirname(file));
  if (fs.statSync(file, { throwIfNoEntry: false })?.size) fs.truncateSync(file);
  const lock = new Database(file, { waitMs: 0 });
  try {
    while (!tryLock(lock)) await setTimeout(LOCK_RETRY_MS);
    try {
      return await work();
    } finally {
      lock.exec("ROLLBACK");
    }
  } finally {
    lock.close();
  }
}
