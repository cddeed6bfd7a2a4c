// What sharing, withdrawing and fetching have in common.
import type { Checkout } from "../../model/checkouts";
import type { Identity } from "../../repository/git-commit";
import { SharingState } from "../../store/sharing-state";
import type { Engine } from "../engine";
import type { Topic } from "../freshness";
import { OwnRefs } from "./own-refs";
import type { SharingContext } from "./remotes";

export class Team {
  constructor(
    private readonly engine: Engine,
    private readonly signal?: AbortSignal,
  ) {}

  /** A remote may be slow, so the index is written meanwhile. */
  ask<T>(about: Topic, question: (context: SharingContext) => T | Promise<T>): Promise<T> {
    const state = new SharingState(this.engine.store);
    return this.engine.answer((context) => question({ ...context, state }), {
      about,
      signal: this.signal,
      isLong: true,
    });
  }

  /** The index follows the refs of these checkouts now, and not only at the next look. */
  async readRefs(roots: readonly string[]): Promise<void> {
    await this.ask({}, () => this.engine.indexer.refreshCarriers(roots, true));
  }

  /** Work that fails may have changed some refs too. */
  async changingRefs<T>(roots: readonly string[], work: (context: SharingContext) => Promise<T>): Promise<T> {
    try {
      return await this.ask({}, work);
    } finally {
      await this.readRefs(roots);
    }
  }
}

export const ownRefsOn = ({ git, state }: SharingContext, { root }: Checkout, name: string, author: Identity) =>
  new OwnRefs(git, { root, name }, author, state.machineId());
