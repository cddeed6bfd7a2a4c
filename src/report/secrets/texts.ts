// Walks through every text of some plain data.

const isLine = (item: unknown): item is string => typeof item === "string" && !item.includes("\n");
/** A picture's bytes would now and then look like a token. */
const isPicture = (holder: object, field: string) => field === "base64" && "mediaType" in holder;

/** As in a list of variables or headers, { name: "API_KEY", value: "…" }, a value may be named by its neighbour. */
function nameOf(holder: Record<string, unknown>, field: string): string {
  const label =
    field === "value" || field === "Value" ? (holder.name ?? holder.key ?? holder.Name ?? holder.Key) : undefined;
  return typeof label === "string" ? label : field;
}

/** A command's arguments, such as ["--token", "…"], name each other too. */
function flagBefore(items: readonly unknown[], at: number): string | undefined {
  const before = items[at - 1];
  return typeof before === "string" && before.startsWith("--") && /^[\w-]+$/.test(before) && /\w/.test(before)
    ? before
    : undefined;
}

const isOneText = (items: readonly unknown[]) =>
  items.length > 1 && items.every((item, at) => isLine(item) && !flagBefore(items, at));

/** With each text comes the name of the field that holds it. The fields' names are texts too, and a list of lines is one. */
export function forEachText(value: unknown, take: (text: string, name: string) => void, name = ""): void {
  if (typeof value === "string") take(value, name);
  else if (Array.isArray(value)) {
    if (isOneText(value)) take(value.join("\n"), "");
    else value.forEach((item, at) => forEachText(item, take, flagBefore(value, at) ?? name));
  } else if (typeof value === "object" && value !== null) {
    const holder = value as Record<string, unknown>;
    for (const field in holder) {
      take(field, "");
      if (!isPicture(holder, field)) forEachText(holder[field], take, nameOf(holder, field));
    }
  }
}

/** As Backstory names its fields. A password may be "oldText" too, and the code that reads the copy needs that field. */
const OWN_FIELD = /^[a-z]+(?:[A-Z][a-z]+)*$/;

/** A copy in which each text that `forEachText` gives is changed, but for the names of Backstory's own fields. */
export function mapTexts(
  value: unknown,
  change: (text: string, name: string) => string,
  name = "",
  isInput = false,
): unknown {
  if (typeof value === "string") return change(value, name);
  if (typeof value !== "object" || value === null) return value;
  if (Array.isArray(value)) {
    if (isOneText(value)) return change(value.join("\n"), "").split("\n");
    return value.map((item, at) => mapTexts(item, change, flagBefore(value, at) ?? name, isInput));
  }
  const holder = value as Record<string, unknown>;
  return Object.fromEntries(
    Object.entries(holder).map(([field, item]) => [
      !isInput && OWN_FIELD.test(field) ? field : change(field, ""),
      isPicture(holder, field) ? item : mapTexts(item, change, nameOf(holder, field), isInput || field === "input"),
    ]),
  );
}
