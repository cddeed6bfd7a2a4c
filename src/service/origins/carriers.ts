// Which carriers this process looks at, and can open.
import type { Files } from "../../agents/reading/bytes";
import { Disk, lineage } from "../../repository/disk";
import type { Git } from "../../repository/git";
import { readCheckout } from "../../repository/git-files";
import type { IndexStore, Locator } from "../../store/index-store";
import type { CarrierKind, CarrierName } from "../../store/origins";
import { Clone } from "./clone";
import type { Carrier } from "./origin";

interface CarriersOptions {
  git: Git;
  /** The user's other machines. It is asked at every look, since a setting can change. */
  synced: () => readonly Carrier[];
}

export class Carriers {
  private readonly clones = new Map<string, Clone>();

  constructor(
    private readonly index: IndexStore,
    private readonly options: CarriersOptions,
  ) {}

  /** Those whose sessions this process shows. Without git, no text in a clone's refs could be read. */
  get kinds(): CarrierKind[] {
    return this.options.git.allowed ? ["sync", "clone"] : ["sync"];
  }

  /** The sync folder, and the clones that hold these folders. */
  about(folders: readonly string[]): Carrier[] {
    const disk = new Disk({});
    const checkoutHolding = (folder: string) => {
      for (const root of lineage(disk.real(folder))) {
        const checkout = readCheckout(root, disk);
        if (checkout) return [checkout];
      }
      return [];
    };
    const checkouts = this.options.git.allowed ? folders.flatMap(checkoutHolding) : [];
    return [...this.options.synced(), ...new Set(checkouts.map(({ commonDir }) => this.clone(commonDir)))];
  }

  /** Undefined for a sync folder that is no longer the user's. */
  named({ kind, path }: CarrierName): Carrier | undefined {
    return kind === "clone" ? this.clone(path) : this.options.synced().find((carrier) => carrier.path === path);
  }

  /** The files of a source that is not this machine's. */
  open(source: Pick<Locator, "origin" | "path" | "address">): Files | undefined {
    const name = this.index.origins.carrierOf(source.origin);
    return name && this.named(name)?.open(source);
  }

  private clone(commonDir: string): Clone {
    const clone = this.clones.get(commonDir) ?? new Clone(commonDir, this.options.git, this.index);
    this.clones.set(commonDir, clone);
    return clone;
  }
}
