import { existsSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import type { Checkout } from "../model/checkouts";
import { pathKey } from "../model/paths";
import { replaceJsonFile } from "./replace-file";

function isCheckout(value: unknown): value is Checkout {
  if (typeof value !== "object" || value === null) return false;
  return "root" in value && "commonDir" in value && Object.values(value).every((field) => typeof field === "string");
}

/** Which repository each folder belonged to. It outlives the folders, so it lies outside the index, which is a cache. */
export class RememberedCheckouts {
  private readonly file: string;
  private readonly seenHere = new Map<string, Checkout>();
  private known?: Map<string, Checkout>;
  private readAt?: string;
  /** What has been seen during `inOneWrite`. */
  private unwritten?: Checkout[];

  constructor(store: string) {
    // The version is in the name, so that two releases never overwrite each other's format.
    this.file = join(store, "checkouts-v1.json");
  }

  /** By the `pathKey` of the root. */
  all(): ReadonlyMap<string, Checkout> {
    return (this.known ??= this.read());
  }

  /** Changes when any process remembers a checkout. */
  stamp(): string {
    const stats = existsSync(this.file) ? statSync(this.file) : undefined;
    return [stats?.ino, stats?.size, stats?.mtimeMs].join();
  }

  /** Takes in what other processes have written since, and puts back whatever a racing one overwrote. */
  reload(): void {
    if (this.readAt === this.stamp()) return;
    this.known = this.read();
    this.remember([...this.seenHere.values()].filter(({ root }) => !this.all().has(pathKey(root))));
  }

  remember(checkouts: readonly Checkout[]): void {
    const known = (this.known ??= this.read());
    const news = checkouts.filter((one) => JSON.stringify(known.get(pathKey(one.root))) !== JSON.stringify(one));
    for (const checkout of news) {
      known.set(pathKey(checkout.root), checkout);
      this.seenHere.set(pathKey(checkout.root), checkout);
    }
    if (this.unwritten) this.unwritten.push(...news);
    else this.write(news);
  }

  /** Writes the file once for all that `look` remembers. */
  inOneWrite(look: () => void): void {
    const news: Checkout[] = (this.unwritten = []);
    try {
      look();
    } finally {
      this.unwritten = undefined;
    }
    this.write(news);
  }

  private write(news: readonly Checkout[]): void {
    if (news.length === 0) return;
    const entries = news.map((checkout) => [pathKey(checkout.root), checkout] as const);
    this.known = new Map([...this.all(), ...this.read(), ...entries]);
    try {
      replaceJsonFile(this.file, [...this.known.values()]);
    } catch {
      // A read-only store still answers; this process alone remembers.
    }
  }

  private read(): Map<string, Checkout> {
    this.readAt = this.stamp();
    try {
      const entries = JSON.parse(readFileSync(this.file, "utf8")) as unknown[];
      return new Map(entries.filter(isCheckout).map((checkout) => [pathKey(checkout.root), checkout]));
    } catch {
      return new Map();
    }
  }
}
