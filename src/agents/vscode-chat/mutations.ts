import { count, isObject, type Json, list } from "../json";

export const Mutation = { replace: 0, set: 1, push: 2, remove: 3 } as const;

const FORBIDDEN_KEYS = new Set(["__proto__", "constructor", "prototype"]);

/** A key that is safe to write below `holder`: a plain name, or an index that leaves no gap. */
function keyIn(holder: unknown, key: unknown): string {
  const fits = Array.isArray(holder)
    ? Number.isInteger(key) && (count(key) ?? Infinity) <= holder.length
    : isObject(holder) && typeof key === "string" && !FORBIDDEN_KEYS.has(key);
  if (!fits) throw new Error("a change to a part that the chat does not have");
  return String(key);
}

/** Applies a set, a push or a removal to the chat, in place. Throws if its path leads nowhere. */
export function mutate(chat: Json, { kind, k, v, i }: Json): void {
  const keys = list(k);
  if (keys.length === 0) return;
  let holder = chat;
  for (const [depth, step] of keys.slice(0, -1).entries()) {
    const key = keyIn(holder, step);
    if (!Object.hasOwn(holder, key) || holder[key] == null) holder[key] = typeof keys[depth + 1] === "number" ? [] : {};
    holder = holder[key] as Json;
  }
  const key = keyIn(holder, keys.at(-1));
  if (kind !== Mutation.push) {
    holder[key] = kind === Mutation.set ? v : undefined;
    return;
  }
  const items = list(holder[key]);
  items.splice(count(i) ?? items.length);
  for (const item of list(v)) items.push(item);
  holder[key] = items;
}
