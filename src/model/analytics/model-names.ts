// One model goes by many names: with a router's prefix, a cloud's region and version, or the size of its context.

/** In lower case, without what a provider or a cloud puts around it. */
export const bareName = (model: string): string =>
  model
    .trim()
    .toLowerCase()
    .replace(/\[\w+\]$|^.*\//g, "")
    .replace(/^(?:[\w-]+\.)?anthropic(?:\.|--)|^databricks-(?=claude)/, "")
    .replace(/^(claude.*)-v\d+(?::\w+)*$/, "$1")
    .replaceAll(" ", "-");

/** Offered free under a name of its own, such as "deepseek-v4-flash-free" or "qwen3-coder:free". */
export const isFree = (model: string): boolean => /[-:_ (]free\b/i.test(model);
