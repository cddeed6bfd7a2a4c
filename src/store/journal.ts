import { type Change, mergeChanges } from "../model/change";
import { parseIndexed } from "../model/errors";
import type { Database } from "../sqlite/database";

/** A process that falls further behind takes everything to have changed. */
const KEPT_ENTRIES = 200;
/** With more sessions and paths than this, most views are concerned anyway. */
export const MOST_NAMES = 200;

const isLarge = (change: Change) =>
  change === "everything" || change.sessions.length + change.paths.length > MOST_NAMES;

/** What the latest writes to the index changed, whichever process made them. */
export class Journal {
  constructor(private readonly database: Database) {}

  /** Differs after any change, and is never the same in an index that was started anew. */
  revision(): number {
    return this.database.get<{ revision?: number }>("SELECT max(revision) AS revision FROM journal")?.revision ?? 0;
  }

  /** The revision now, with what has changed since an earlier one, if anything has. */
  since(earlier: number): { revision: number; change?: Change } {
    const sql = "SELECT revision, change FROM journal WHERE revision >= ? ORDER BY revision";
    const [seen, ...later] = this.database.all<{ revision: number; change?: string }>(sql, earlier);
    if (seen?.revision !== earlier) return { revision: this.revision(), change: "everything" };
    let merged: Change | undefined;
    for (const { change } of later) {
      merged = mergeChanges(merged, change === undefined ? "everything" : (parseIndexed(change) as Change));
    }
    return { revision: later.at(-1)?.revision ?? earlier, change: merged && isLarge(merged) ? "everything" : merged };
  }

  /** In the transaction that makes the change. "everything" also wipes the names that earlier entries held. */
  add(change: Change): void {
    const text = isLarge(change) ? undefined : JSON.stringify(change);
    const revision = this.database.run("INSERT INTO journal (change) VALUES (?)", text);
    this.database.run("DELETE FROM journal WHERE revision <= ?", revision - (text === undefined ? 1 : KEPT_ENTRIES));
  }
}
