import { LIMITS } from "./limits";

/** A shorter text cannot take much memory, however it nests, so it is spared the look. */
const HARMLESS_CHARACTERS = 1 << 20;
const QUOTE = 0x22;
const BACKSLASH = 0x5c;
const COMMA = 0x2c;
const OPEN = 0x7b;
const CLOSE = 0x7d;
/** Turns a square bracket into the brace of its side. */
const AS_BRACE = 0x20;

function endOfString(text: string, start: number): number {
  for (let at = text.indexOf('"', start + 1); at >= 0; at = text.indexOf('"', at + 1)) {
    let before = at;
    while (text.charCodeAt(before - 1) === BACKSLASH) before--;
    if ((at - before) % 2 === 0) return at;
  }
  return text.length;
}

/** Why this text must not be parsed, if so: running out of memory inside `JSON.parse` ends the process. */
export function jsonRefusal(text: string): string | undefined {
  if (text.length < HARMLESS_CHARACTERS) return undefined;
  let depth = 0;
  let values = 0;
  for (let at = 0; at < text.length; at++) {
    const code = text.charCodeAt(at);
    if (code === QUOTE) at = endOfString(text, at);
    else if ((code | AS_BRACE) === CLOSE) depth--;
    else if (code === COMMA || (code | AS_BRACE) === OPEN) {
      if (code !== COMMA && ++depth > LIMITS.jsonNesting)
        return `nests deeper than ${String(LIMITS.jsonNesting)} levels`;
      if (++values > LIMITS.jsonValues) return `has more than ${String(LIMITS.jsonValues / 1e6)} million values`;
    }
  }
  return undefined;
}
