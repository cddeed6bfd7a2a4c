import { type Checkout, sameRepository } from "../../model/checkouts";
import { entryOf } from "../../model/collections";
import { isAbsolutePath, pathBelow, slashed } from "../../model/paths";
import { isSharedPath } from "../../model/shared-format";
import { childOf } from "../../repository/disk";
import { LOCAL_ORIGIN } from "../../store/source-tables";
import type { Places } from "../places/places";

export interface Placed {
  /** Of the checkout that it lay in, of any repository. */
  root?: string;
  /** That checkout is one of the repository that is shared. */
  isOwn?: true;
  /** From the root, "." for the root itself. Absent for what is not in the repository that is shared. */
  name?: string;
}

/** What one origin's recorded paths are called in the repository, from whichever of its checkouts. */
export class RepositoryNames {
  private readonly known = new Map<string, Placed>();

  constructor(
    private readonly places: Places,
    private readonly checkout: Checkout,
    private readonly origin: number,
  ) {}

  nameOf(recorded: string | undefined): string | undefined {
    return recorded === undefined ? undefined : this.placeOf(recorded).name;
  }

  placeOf(recorded: string): Placed {
    return entryOf(this.known, recorded, () => this.find(recorded));
  }

  private find(recorded: string): Placed {
    const { places, checkout, origin } = this;
    const holder = isAbsolutePath(recorded) ? places.recordedCheckoutOf(recorded, origin) : undefined;
    if (!holder) return {};
    const { root } = holder;
    if (!sameRepository(holder, checkout)) return { root };
    const name = pathBelow(root, origin === LOCAL_ORIGIN ? places.realOf(recorded) : slashed(recorded));
    if (name === "") return { root, isOwn: true, name: "." };
    if (name === undefined || !isSharedPath(name)) return { root, isOwn: true };
    // A name from a checkout that is gone may be a link in this one, and lead anywhere.
    const here = pathBelow(checkout.root, places.realOf(childOf(checkout.root, name)));
    return here !== undefined && isSharedPath(here) ? { root, isOwn: true, name: here } : { root, isOwn: true };
  }
}
