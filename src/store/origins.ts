// The carriers and origins that the index has read, and their stamps at that time.
import type { DeclaredCheckout } from "../model/checkouts";
import { parseIndexed } from "../model/errors";
import { keyOf } from "../model/indexed";
import type { Author } from "../model/session";
import { type Database, EACH } from "../sqlite/database";
import { noteEvidence } from "./folders";
import { Journal } from "./journal";
import type { Unreadable } from "./listed-folders";

export type CarrierKind = "clone" | "sync";

export interface CarrierName {
  readonly kind: CarrierKind;
  /** A clone's `commonDir`, or the sync folder. */
  readonly path: string;
}

export interface OriginIdentity {
  /** Lasting, and unique in its carrier. */
  readonly key: string;
  /** Short, and for the user. A session that went on differently there has the id `<id>@<name>`. */
  readonly name: string;
  /** Of sessions in git, as its commits say. Anyone can claim any name. */
  readonly author?: Author;
  /** Its sessions are another person's. */
  readonly isColleagues?: boolean;
}

export interface KnownCarrier extends CarrierName {
  /** Absent unless all of it was read. */
  stamp?: string;
  unreadable: Unreadable[];
}

export interface KnownOrigin {
  id: number;
  name: string;
  /** Absent unless all of it was read. */
  stamp?: string;
  unreadable: Unreadable[];
}

type Stored<T> = Omit<T, "unreadable"> & { unreadable: string };

const parsed = <T extends { unreadable: string }>(row: T) => ({
  ...row,
  unreadable: parseIndexed(row.unreadable) as Unreadable[],
});

const carrierId = ({ kind, path }: CarrierName) => keyOf(`${kind} ${path}`);

/** For `sourceFolders`, all carriers of a kind are one transcript folder. */
export const folderIdOf = (kind: CarrierKind): number => keyOf(`carriers ${kind}`);

export class Origins {
  constructor(private readonly database: Database) {}

  carriers(): KnownCarrier[] {
    const sql = "SELECT kind, path, stamp, unreadable FROM carriers ORDER BY kind, path";
    return this.database.all<Stored<KnownCarrier>>(sql).map(parsed);
  }

  carrier(name: CarrierName): KnownCarrier | undefined {
    const sql = "SELECT kind, path, stamp, unreadable FROM carriers WHERE id = ?";
    const row = this.database.get<Stored<KnownCarrier>>(sql, carrierId(name));
    return row && parsed(row);
  }

  /** Undefined for this machine. */
  carrierOf(origin: number): CarrierName | undefined {
    const sql = "SELECT kind, path FROM origins JOIN carriers ON carriers.id = carrier WHERE origins.id = ?";
    return this.database.get(sql, origin);
  }

  saveCarrier({ kind, path, stamp, unreadable }: KnownCarrier): void {
    const values = [carrierId({ kind, path }), kind, path, stamp, JSON.stringify(unreadable)];
    this.database.run("INSERT OR REPLACE INTO carriers VALUES (?, ?, ?, ?, ?)", ...values);
  }

  removeCarrier(name: CarrierName): void {
    this.database.run("DELETE FROM carriers WHERE id = ?", carrierId(name));
  }

  of(carrier: CarrierName): KnownOrigin[] {
    const sql = "SELECT id, name, stamp, unreadable FROM origins WHERE carrier = ?";
    return this.database.all<Stored<KnownOrigin>>(sql, carrierId(carrier)).map(parsed);
  }

  /** Returns its id. */
  add(carrier: CarrierName, { key, name, author, isColleagues = false }: OriginIdentity): number {
    const { database } = this;
    const id = keyOf(JSON.stringify([carrierId(carrier), key]));
    const values = [name, author?.name, author?.email, Number(isColleagues), id];
    const isSame = "name = ? AND authorName IS ? AND authorEmail IS ? AND isColleagues = ? AND id = ?";
    if (database.get(`SELECT 1 FROM origins WHERE ${isSame}`, ...values)) return id;
    database.transaction(() => {
      if (database.get("SELECT 1 FROM origins WHERE id = ?", id)) new Journal(database).add("everything");
      const columns = "name, authorName, authorEmail, isColleagues, id, carrier";
      database.run(`INSERT OR REPLACE INTO origins (${columns}) VALUES (?,?,?,?,?,?)`, ...values, carrierId(carrier));
    });
    return id;
  }

  noteListing({ id, stamp, unreadable }: Omit<KnownOrigin, "name">): void {
    const sql = "UPDATE origins SET stamp = ?, unreadable = ? WHERE id = ?";
    this.database.run(sql, stamp, JSON.stringify(unreadable), id);
  }

  checkoutsOf(id: number): DeclaredCheckout[] {
    const row = this.database.get<{ checkouts: string }>("SELECT checkouts FROM origins WHERE id = ?", id);
    return row ? (parseIndexed(row.checkouts) as DeclaredCheckout[]) : [];
  }

  /** They may arrive after the sessions that ran in them, whose folders are then placed again. */
  noteCheckouts(id: number, checkouts: readonly DeclaredCheckout[]): void {
    const { database } = this;
    if (JSON.stringify(checkouts) === JSON.stringify(this.checkoutsOf(id))) return;
    database.transaction(() => {
      database.run("UPDATE origins SET checkouts = ? WHERE id = ?", JSON.stringify(checkouts), id);
      const folders = database.list<number>("SELECT json_group_array(id) FROM folders WHERE origin = ?", id);
      for (const folder of folders) noteEvidence(database, folder);
      if (folders.length > 0) new Journal(database).add("everything");
    });
  }

  /** Their sources must have gone. */
  remove(ids: readonly number[]): void {
    this.database.run(`DELETE FROM origins WHERE id IN (${EACH})`, JSON.stringify(ids));
  }

  /** Has every origin listed again. */
  doubtAll(): void {
    this.database.exec("UPDATE carriers SET stamp = NULL; UPDATE origins SET stamp = NULL");
  }
}
