import { splitForkId } from "../../model/fork-ids";

const SHORTEST = 8;

function sharedLength(id: string, other = ""): number {
  let length = 0;
  while (length < id.length && id[length] === other[length]) length++;
  return length;
}

/** Shortens one of `ids` to a prefix that no other has. Ids that begin with a time need more than eight letters. */
export function idShortener(ids: readonly string[], others: readonly string[] = []): (id: string) => string {
  const sorted = [...new Set([...ids, ...others].map((id) => splitForkId(id)[0]))].sort();
  const lengths = new Map(
    sorted.map((id, at) => [id, 1 + Math.max(sharedLength(id, sorted[at - 1]), sharedLength(id, sorted[at + 1]))]),
  );
  return (whole) => {
    const [id, suffix] = splitForkId(whole);
    return id.slice(0, Math.max(SHORTEST, lengths.get(id) ?? id.length)) + suffix;
  };
}
