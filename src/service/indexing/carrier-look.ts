// Keeps the index in step with one carrier's origins.
import { messageOf } from "../../model/errors";
import { groupsWithin } from "../../model/collections";
import type { IndexStore } from "../../store/index-store";
import { type CarrierName, folderIdOf, type KnownOrigin } from "../../store/origins";
import type { Stamps } from "../../store/sources";
import type { Carrier, Origin, OriginListing } from "../origins/origin";
import type { Holdings } from "./index-run";
import type { FoundFile } from "./scan";

/** A carrier may hold this much in memory while it is read. */
const BYTES_AT_ONCE = 32 * 2 ** 20;

/** What the indexer does for every origin. */
export interface Mirror {
  /** Removes the files that are no longer listed, and says how many they were. */
  dropGone(origin: number, listing: OriginListing, stamps: Stamps): number;
  read(holdings: Holdings, files: FoundFile[], stamps: Stamps): Promise<void>;
  isCutShort(): boolean;
}

/** What is looked at: what a new stamp shows, also what could not be read last time, or the carrier in any case. */
type Depth = "changes" | "failures" | "all";

export class CarrierLook {
  /** Someone has taken text back, so its traces must leave the index's file too. */
  tookBack = false;

  constructor(
    private readonly index: IndexStore,
    private readonly mirror: Mirror,
  ) {}

  async at(carrier: Carrier, depth: Depth): Promise<void> {
    const retries = depth !== "changes";
    const { origins: table } = this.index;
    const { kind, path } = carrier;
    const before = table.carrier(carrier);
    const stamp = carrier.stamp();
    const isSettled = (known?: Pick<KnownOrigin, "stamp" | "unreadable">, now?: string) =>
      now !== undefined && known?.stamp === now && !(retries && known.unreadable.some(({ isExpected }) => !isExpected));
    const hasFailures = () => table.of(carrier).some(({ unreadable }) => unreadable.length > 0);
    if (depth !== "all" && isSettled(before, stamp) && !(retries && hasFailures())) return;

    let found;
    try {
      found = await carrier.origins();
    } catch (error) {
      const why = messageOf(error);
      // A folder can be away for days, and is looked for every second.
      if (before?.unreadable[0]?.why !== why) table.saveCarrier({ kind, path, unreadable: [{ path, why }] });
      return;
    }
    table.saveCarrier({ kind, path, unreadable: found.unreadable });
    const known = new Map(table.of(carrier).map((origin) => [origin.id, origin]));
    const listed = new Map(found.origins.map((origin) => [table.add(carrier, origin), origin]));
    const gone = [...known.keys()].filter((id) => !listed.has(id));
    this.remove(carrier, gone);
    let isWhole = true;
    for (const [id, origin] of listed) {
      if (isSettled(known.get(id), origin.stamp)) continue;
      if (!(await this.read(carrier, origin, id, known.get(id)?.stamp))) isWhole = false;
      if (this.mirror.isCutShort()) return;
    }
    if (isWhole) table.saveCarrier({ kind, path, stamp, unreadable: found.unreadable });
  }

  /** For a carrier that is gone, or is no longer the user's. */
  drop(carrier: CarrierName): void {
    const { origins } = this.index;
    const ids = origins.of(carrier).map(({ id }) => id);
    this.remove(carrier, ids);
    origins.removeCarrier(carrier);
  }

  private remove({ kind }: CarrierName, ids: readonly number[]): void {
    if (ids.length === 0) return;
    const nothing = { files: new Map(), unreadable: [] };
    for (const id of ids) this.mirror.dropGone(id, nothing, this.index.sources.stamps(id));
    this.index.origins.remove(ids);
    this.tookBack ||= kind === "clone";
  }

  /** Returns whether all of it was read. An origin that cannot be listed keeps its sessions, and costs no other. */
  private async read(carrier: Carrier, origin: Origin, id: number, lastStamp: string | undefined): Promise<boolean> {
    const { sources, origins: table } = this.index;
    const stamps = sources.stamps(id);
    let listing;
    try {
      listing = await origin.list(lastStamp);
    } catch (error) {
      table.noteListing({ id, unreadable: [{ path: origin.name, why: messageOf(error) }] });
      return false;
    }
    if (listing.checkouts) table.noteCheckouts(id, listing.checkouts);
    const removed = this.mirror.dropGone(id, listing, stamps);
    this.tookBack ||= listing.tookBack === true || (removed > 0 && carrier.kind === "clone");

    const changed = [...listing.files.values()].filter(({ path, stamp }) => stamps.get(path) !== stamp);
    changed.sort((a, b) => b.modifiedMs - a.modifiedMs);
    const access = { open: (file: FoundFile) => carrier.open(file), describe: origin.describe };
    for (const files of groupsWithin(changed, ({ size }) => size, BYTES_AT_ONCE)) {
      const folders = [{ id: folderIdOf(carrier.kind), files: files.map(({ path }) => path) }];
      const read = () => this.mirror.read({ origin: id, folders, access }, files, stamps);
      await (carrier.withFiles ? carrier.withFiles(files, read) : read());
      if (this.mirror.isCutShort()) return false;
    }
    const now = sources.stamps(id);
    const isWhole = changed.every(({ path, stamp }) => now.get(path) === stamp);
    table.noteListing({ id, stamp: isWhole ? origin.stamp : undefined, unreadable: [...listing.unreadable] });
    return isWhole;
  }
}
