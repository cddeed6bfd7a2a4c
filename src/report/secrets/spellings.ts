// The forms that one secret takes in addresses, commands and JSON.
import type { Secret } from "./find-secrets";
import { isOrdinary, isRandom } from "./values";

/** A stretch of letters and digits this long is a secret by itself, and no encoding changes it. */
const LONG_RUN = /[A-Za-z0-9]{16,}/g;

const inJson = (text: string) => JSON.stringify(text).slice(1, -1);
const unicodeEscape = (character: string) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;

/** As JavaScript, PHP, Go and Python each write a string. */
export function jsonFormsOf(text: string): string[] {
  const plain = inJson(text);
  return [
    plain,
    plain.replaceAll("/", "\\/"),
    plain.replace(/[<>&]/g, unicodeEscape),
    plain.replace(/[^ -~]/g, unicodeEscape),
  ];
}

function percentForms(text: string): string[] {
  const component = encodeURIComponent(text.replace(/\p{Surrogate}/gu, "\ufffd"));
  const strict = component.replace(/[!'()*]/g, (character) => `%${character.charCodeAt(0).toString(16).toUpperCase()}`);
  const forms = [
    component,
    strict,
    strict.replaceAll("%2F", "/"),
    strict.replaceAll("%20", "+"),
    strict.replaceAll("%", "%25"),
  ];
  return forms.flatMap((form) => [form, form.replace(/%[0-9A-F]{2}/g, (escape) => escape.toLowerCase())]);
}

/** A secret that was recognised in an address or in JSON is encoded already. */
function decodedForms(text: string): string[] {
  const decodings = [() => decodeURIComponent(text), () => JSON.parse(`"${text}"`) as string];
  return decodings.flatMap((decode) => {
    try {
      return decode();
    } catch {
      return [];
    }
  });
}

/** The texts that give a secret away wherever they stand. None for an ordinary word. */
export function spellingsOf({ value, lines = [value] }: Secret): string[] {
  const plain = lines.flatMap((line) => [line, ...decodedForms(line)]).filter((text) => !isOrdinary(text));
  const encoded = plain.flatMap((text) => {
    if (/^[\w.-]+$/.test(text)) return text;
    const forShell = text.replace(/[^\w.,:/@%+=-]/g, "\\$&");
    const forHtml = text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;");
    return [text, forShell, forHtml, ...jsonFormsOf(text), ...percentForms(text)];
  });
  // The header of a JSON web token is the same in most.
  const runs =
    lines.length > 1 ? [] : (value.match(LONG_RUN) ?? []).filter((run) => isRandom(run) && !run.startsWith("eyJ"));
  return [...new Set([...encoded, ...runs])];
}

/** The same as a transcript's file has them, which holds its texts in JSON, and tools' inputs in JSON within that. */
export const storedSpellingsOf = (secret: Secret): string[] => [
  ...new Set(spellingsOf(secret).flatMap((text) => [text, ...jsonFormsOf(text), ...jsonFormsOf(text).map(inJson)])),
];
