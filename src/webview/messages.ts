// What every panel's two sides say to each other. Each page adds its own messages in its folder's messages.ts.

/** Sent each time that the page loads, which it does again whenever a hidden panel is shown. */
export interface Ready {
  kind: "ready";
}

/** A field of what a page sent or stored, if it is text. Neither is trusted to have the declared shape. */
export function textField(value: unknown, name: string): string | undefined {
  const field: unknown = typeof value === "object" && value !== null ? Reflect.get(value, name) : undefined;
  return typeof field === "string" ? field : undefined;
}
