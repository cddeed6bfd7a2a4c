import type { Replacement } from "../../model/changes";
import { type Program, reads, writes } from "./effect";
import { hasAny, hasOnly, names, splitArguments, valuesOf } from "./options";
import type { Text } from "./words";

const VALUED = names("e f l expression file line-length");
/** Options that leave a substitution's meaning as it is. */
const PLAIN = names("e expression E r regexp-extended s separate in-place follow-symlinks");

/** The text of a pattern that matches only itself. */
function literalPattern(pattern: string, extended: boolean): Text {
  const special = extended ? ".*[]^$\\+?(){}|" : ".*[]^$\\";
  let text = "";
  for (let at = 0; at < pattern.length; at++) {
    const escaped = pattern[at] === "\\";
    const char = pattern.charAt(escaped ? ++at : at);
    if (escaped ? !`${special}/#,@:!%"-`.includes(char) : char !== "]" && special.includes(char)) return undefined;
    text += char;
  }
  return text || undefined;
}

/** Undefined unless every command of the script replaces literal text, on all lines. */
export function substitutionsOf(script: string, extended: boolean): Replacement[] | undefined {
  const command = /[\s;]*s([^\w\s\\])((?:\\.|(?!\1)[^\\\n])*)\1((?:\\.|(?!\1)[^\\\n])*)\1(g?)[ \t]*(?:[;\n][\s;]*|$)/y;
  const found: Replacement[] = [];
  while (command.lastIndex < script.length) {
    const [, delimiter, pattern = "", replacement = "", flag] = command.exec(script) ?? [];
    const oldText = literalPattern(pattern, extended);
    // Escaped letters and digits are groups, or differ between the seds; so does an escaped delimiter such as "|".
    if (!oldText || /\\\w/.test(replacement.replaceAll("\\\\", ""))) return undefined;
    if (delimiter !== "/" && pattern.includes(`\\${delimiter ?? ""}`)) return undefined;
    if (oldText.length * replacement.split("&").length > script.length * 10) return undefined;
    const newText = replacement.replace(/\\(.)|&/g, (_, char?: string) => char ?? oldText);
    found.push({ oldText, newText, all: flag === "g" });
  }
  return found;
}

/** Spells every form of `-i` as `--in-place`. GNU joins the backup's suffix to it; BSD takes the next word. */
function withLongInPlace(args: readonly Text[]): Text[] {
  const spelled: Text[] = [];
  for (let at = 0; at < args.length; at++) {
    const [match, flags, suffix] = /^-([Ernsuz]*)[iI]([^]*)/.exec(args[at] ?? "") ?? [];
    if (match === undefined) spelled.push(args[at]);
    else spelled.push(...(flags ? [`-${flags}`] : []), "--in-place");
    if (suffix === "" && /^(?:\.[\w.~-]+|~)?$/.test(args[at + 1] ?? "?")) at++;
  }
  return spelled;
}

export const sed: Program = ({ args }) => {
  const given = splitArguments(withLongInPlace(args), VALUED);
  const byOption = hasAny(given, "e", "expression", "f", "file");
  const files = given.operands.slice(byOption ? 0 : 1);
  if (!hasAny(given, "in-place")) return { touches: reads(files) };
  const scripts = byOption ? valuesOf(given, "e", "expression") : given.operands.slice(0, 1);
  // With both spellings, the order of the scripts is lost.
  const isMixed = hasAny(given, "e") && hasAny(given, "expression");
  const isPlain = hasOnly(given, PLAIN) && !isMixed && !scripts.includes(undefined);
  const substitutions = isPlain && substitutionsOf(scripts.join("\n"), hasAny(given, "E", "r", "regexp-extended"));
  return { touches: writes(files, { kind: "update", ...(substitutions && { substitutions }) }) };
};
