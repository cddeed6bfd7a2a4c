import { foldedName } from "../model/paths";
import { type Database, EACH } from "../sqlite/database";
import { IS_OWN } from "./conditions";

/** The move of a file or a folder, which is recorded as two accesses: one to each name. */
export interface MoveRow {
  /** The access to the new name. */
  access: number;
  /** The access to the old name. */
  departure?: number;
  time?: number;
  /** On whose disk it happened. */
  origin: number;
  from: string;
  to: string;
}

/** The moves that may have happened, of sessions' own. */
export class RecordedMoves {
  constructor(private readonly database: Database) {}

  /** Those whose old or new path has the same last part as this one, whatever the letter case. */
  named(end: "from" | "to", path: string): MoveRow[] {
    return this.select(`${end}Name = ?`, foldedName(path));
  }

  among(accesses: readonly { id: number }[]): MoveRow[] {
    return this.select(`access IN (${EACH})`, JSON.stringify(accesses.map(({ id }) => id)));
  }

  private select(where: string, value: string): MoveRow[] {
    const sql = `SELECT access, departure, time, sources.origin, fromPath AS "from", paths.path AS "to"
      FROM moves CROSS JOIN accesses ON accesses.id = access JOIN events ON events.id = event
        JOIN sources ON sources.id = source JOIN paths ON paths.id = accesses.path
      WHERE ${where} AND ${IS_OWN} ORDER BY access`;
    return this.database.all(sql, value);
  }
}
