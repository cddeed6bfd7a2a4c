import { createHash } from "node:crypto";

/** The same choices for the same seed. */
export function seeded(seed: number) {
  let drawn = 0;
  const below = (limit: number) => createHash("md5").update(`${seed}/${drawn++}`).digest().readUInt32LE() % limit;
  return { below, pick: <T>(items: readonly T[]) => items[below(items.length)] };
}
export type Random = ReturnType<typeof seeded>;
