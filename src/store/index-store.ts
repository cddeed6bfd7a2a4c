import { Accesses } from "./accesses";
import { Archive } from "./archive";
import { Efforts } from "./efforts";
import { Exclusions } from "./exclusions";
import { FullText } from "./full-text";
import { Moments } from "./moments";
import { isDamage, openIndex, recreateIndex } from "./index-file";
import { scrub } from "./scrub";
import { Sessions } from "./sessions";
import { Sources } from "./sources";
import { type Database, EACH } from "../sqlite/database";

/** Where a reader finds an event again. */
export interface Locator {
  event: number;
  key: number;
  spans: string;
  source: number;
  path: string;
  part: string;
  format: string;
  /** Of the source. */
  version: number;
  isCopy: number;
}

/** The index: a cache of what the transcripts say, shared by all processes. */
export class IndexStore {
  private database: Database;

  constructor(private readonly store: string) {
    this.database = openIndex(store);
  }

  get archive(): Archive {
    return new Archive(this.store);
  }

  get exclusions(): Exclusions {
    return new Exclusions(this.store);
  }

  get sources(): Sources {
    return new Sources(this.database, this.exclusions);
  }

  get sessions(): Sessions {
    return new Sessions(this.database);
  }

  get words(): FullText {
    return new FullText(this.database);
  }

  get accesses(): Accesses {
    return new Accesses(this.database);
  }

  get efforts(): Efforts {
    return new Efforts(this.database);
  }

  get moments(): Moments {
    return new Moments(this.database);
  }

  /** If this error shows that the index is damaged, starts it anew and returns true. */
  recoverFrom(error: unknown): boolean {
    if (!isDamage(error)) return false;
    this.database.close();
    this.database = recreateIndex(this.store);
    return true;
  }

  /** Changes when another process has written. */
  foreignVersion(): number {
    return this.database.get<{ data_version: number }>("PRAGMA data_version")?.data_version ?? 0;
  }

  locators(events: readonly number[]): Locator[] {
    return this.database.all(
      `SELECT events.id AS event, key, spans, source, path, part, format, version, isCopy FROM events
       JOIN sources ON sources.id = source WHERE events.id IN (${EACH})`,
      JSON.stringify(events),
    );
  }

  cached(key: string): string | undefined {
    return this.database.get<{ value: string }>("SELECT value FROM cache WHERE key = ?", key)?.value;
  }

  cache(key: string, value: string): void {
    this.database.run("INSERT OR REPLACE INTO cache VALUES (?, ?)", key, value);
  }

  scrub(): void {
    scrub(this.database, this.store);
  }

  close(): void {
    this.database.close();
  }
}
