/** Colours, cursor moves, titles and links, whose arguments would otherwise stay behind as litter. */
// eslint-disable-next-line no-control-regex -- it exists to find control characters
const ESCAPE_SEQUENCE = /(?:\x1b\[|\x9b)[0-?]*[ -/]*[@-~]|\x1b\][^\x07\x1b]*(?:\x07|\x1b\\)/g;

export const withoutEscapes = (text: string): string =>
  text.includes("\x1b") || text.includes("\x9b") ? text.replace(ESCAPE_SEQUENCE, "") : text;
