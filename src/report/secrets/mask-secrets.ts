// The one masking step, for everything that is made to be passed on.
import { withoutEscapes } from "../../model/text";
import { type Secret, SecretFinder } from "./find-secrets";
import { RANDOM_KIND } from "./match";
import { Repeats } from "./repeats";
import { mapTexts } from "./texts";

export interface Masked<T> {
  value: T;
  /** Different secrets: one that occurs ten times counts once. */
  count: number;
}

const MASK = "[masked]";

/** Lines stay lines and keep their diff marks, so that a diff's numbers still hold. */
function blanked(text: string, spans: { start: number; end: number }[]): string {
  const apart: typeof spans = [];
  for (const { start, end } of spans.sort((a, b) => a.start - b.start)) {
    const last = apart.at(-1);
    if (last && start <= last.end) last.end = Math.max(last.end, end);
    else apart.push({ start, end });
  }
  let result = "";
  let done = 0;
  for (const { start, end } of apart) {
    result += text.slice(done, start) + text.slice(start, end).replace(/((?<=\n)[ +-])?[^\r\n]+/g, `$1${MASK}`);
    done = end;
  }
  return result + text.slice(done);
}

/** Without the beginning of one that is also there whole, and without a random word that only has another in it. */
export function distinctOf(secrets: readonly Secret[]): Secret[] {
  const isSure = ({ isCut, kind }: Secret) => !isCut && kind !== RANDOM_KIND;
  const sure = new Repeats(secrets.filter(isSure));
  const whole = new Repeats(secrets.filter(({ isCut }) => !isCut));
  return secrets.filter(
    (one) => isSure(one) || (one.isCut ? whole.in(`${one.value}…`) : sure.in(one.value)).length === 0,
  );
}

/**
 * Masks the secrets in a text, or in every text of some plain data. For a part of something, `elsewhere` has the secrets
 * of the whole: the part may repeat one, or have been cut in the middle of one.
 */
export function maskSecrets<T>(value: T, elsewhere: readonly Secret[] = []): Masked<T> {
  const finder = new SecretFinder();
  const own = distinctOf(finder.secretsIn(value));
  if (own.length + elsewhere.length === 0) return { value, count: 0 };
  const repeats = new Repeats([...own, ...elsewhere]);
  const mask = (coloured: string, name: string) => {
    const text = withoutEscapes(coloured);
    const spans = [...finder.matchesIn(text, name), ...repeats.in(text)];
    return spans.length > 0 ? blanked(text, spans) : coloured;
  };
  return { value: mapTexts(value, mask) as T, count: new Set(own.map((secret) => secret.value)).size };
}
