// What a name says of the value beside it.

export interface Label {
  name: string;
  kind: "password" | "token" | "secret" | "key";
  /** A mere "key" or "auth" also names much that is no secret, so its value must look like one. */
  isSure: boolean;
}

export const LABEL_WORD = /pass(?:word|wd|phrase|code)?|pwd|psk|secret|token|credentials?|key|auth(?:orization)?/gi;

const PASSWORDS = /^(?:pass(?:word|wd|phrase|code)|\w*password|(?:store|key|db|user|admin|root)pass|psk)$/;
const SECRET_KEYS =
  /^(?:api|access|secret|private|signing|encryption|master|license|account|role|subscription|app|client|consumer|auth|admin|functions|write|deploy|session)$/;
/** What else has keys and tokens. */
const HARMLESS =
  /^(?:cache|primary|foreign|sort|partition|public|publishable|pub|idempotency|map|row|object|lookup|issue|project|translation|unique|hash|host|routing|page|next|continuation|pagination|cancellation|max|sync)$/;
/** After the secret's word, these say that the value only tells of it, as in TOKEN_FILE. */
const ABOUT_IT =
  /^(?:ids?|names?|files?|path|dir|ur[li]|endpoint|type|count|len|length|size|hash|ttl|expiry|expires|header|env|var|prefix|pattern|regex|field|label|usage|limit|arn|ref|version|fingerprint|error|method|mode|policy|alg|algorithm|address|format|encoding)$/;
const MOST_WORDS_AFTER = 2;

export const wordsOf = (name: string): string[] =>
  (name.match(/[A-Z]?[a-z]+|[A-Z]+(?![a-z])/g) ?? []).map((word) => word.toLowerCase());

function labelAt(name: string, word: string, earlier: string[]): Omit<Label, "name"> | undefined {
  const before = earlier.at(-1);
  // What belongs to a harmless key, as a "public key token", is harmless too.
  const owner = before === "key" ? earlier.at(-2) : before;
  if (HARMLESS.test(owner ?? "") && /^(?:key|token)$/.test(word)) return undefined;
  if (PASSWORDS.test(word)) return { kind: "password", isSure: true };
  // Alone, "PASS" is a test's result and "PWD" a folder.
  if (word === "pass" || word === "pwd") return { kind: "password", isSure: before !== undefined || name === "Pwd" };
  if (word.endsWith("token")) return { kind: "token", isSure: true };
  if (/secret$|^credentials?$/.test(word)) return { kind: "secret", isSure: true };
  if (word === "auth" || word === "authorization") return { kind: "token", isSure: false };
  if (!word.endsWith("key")) return undefined;
  const qualifier = word === "key" ? before : word.slice(0, -"key".length);
  if (SECRET_KEYS.test(qualifier ?? "")) return { kind: "key", isSure: true };
  return word === "key" ? { kind: "key", isSure: before !== undefined && name === name.toUpperCase() } : undefined;
}

/** For the name of a variable, field, header or flag, or for a few words such as "API key". */
export function labelOf(name: string): Label | undefined {
  const words = wordsOf(name);
  for (let at = words.length - 1; at >= Math.max(0, words.length - 1 - MOST_WORDS_AFTER); at--) {
    const word = words[at] ?? "";
    if (ABOUT_IT.test(word)) return undefined;
    const label = labelAt(name, word, words.slice(0, at));
    if (label) return { ...label, name, isSure: label.isSure && (at === words.length - 1 || !/[a-z]/.test(name)) };
  }
  return undefined;
}
