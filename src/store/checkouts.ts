import { readFileSync } from "node:fs";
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

  constructor(store: string) {
    // The version is in the name, so that two releases never overwrite each other's format.
    this.file = join(store, "checkouts-v1.json");
  }

  /** By the `pathKey` of the root. */
  all(): ReadonlyMap<string, Checkout> {
    return (this.known ??= this.read());
  }

  /** Takes in what other processes have written since, and puts back whatever a racing one overwrote. */
  reload(): void {
    this.known = undefined;
    this.remember([...this.seenHere.values()].filter(({ root }) => !this.all().has(pathKey(root))));
  }

  remember(checkouts: readonly Checkout[]): void {
    const news = checkouts.filter((one) => JSON.stringify(this.all().get(pathKey(one.root))) !== JSON.stringify(one));
    if (news.length === 0) return;
    const merged = new Map([...this.all(), ...this.read()]);
    for (const checkout of news) {
      merged.set(pathKey(checkout.root), checkout);
      this.seenHere.set(pathKey(checkout.root), checkout);
    }
    this.known = merged;
    try {
      replaceJsonFile(this.file, [...merged.values()]);
    } catch {
      // A read-only store still answers; this process alone remembers.
    }
  }

  private read(): Map<string, Checkout> {
    try {
      const entries = JSON.parse(readFileSync(this.file, "utf8")) as unknown[];
      return new Map(entries.filter(isCheckout).map((checkout) => [pathKey(checkout.root), checkout]));
    } catch {
      return new Map();
    }
  }
}
