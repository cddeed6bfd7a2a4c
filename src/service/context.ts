import type { Git } from "../repository/git";
import type { IndexStore } from "../store/index-store";
import type { Catalog } from "./catalog";
import type { Origin } from "./origins/origin";
import type { Places } from "./places/places";

/** What one question is answered from. All but the index live only as long as that question. */
export interface Context {
  index: IndexStore;
  /** Those beside this machine. */
  origins: readonly Origin[];
  /** The sessions that this process can see. */
  catalog: Catalog;
  /** Which repository a path belongs to. */
  places: Places;
  /** It collects what git could not tell, and stops when the question is cancelled. */
  git: Git;
  signal?: AbortSignal;
}
