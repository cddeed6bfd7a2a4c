// The bytes by which secrets stand in transcripts' files.
import type { BytesFilter } from "../../agents/reading/filtered";
import { entryOf } from "../../model/collections";
import type { Secret } from "../../report/secrets/find-secrets";
import { Repeats } from "../../report/secrets/repeats";
import { jsonFormsOf, storedSpellingsOf } from "../../report/secrets/spellings";
import { isOrdinary } from "../../report/secrets/values";
import type { Needle } from "../../store/redactor";
import type { StoredSession } from "../../store/sessions";
import type { Context } from "../context";
import { wholeSourcesOf } from "./whole-sources";

/** A shorter piece of a secret gives little away, and other text may have it too. */
const SHORTEST_PIECE = 8;
/** Between a name and its value, a file may have quotes, escapes, and the word of a pair. */
const LINK = String.raw`(?:\\+[nt]|\\+u00[0-9a-f]{2}|[Vv]alue|\W){0,40}?`;

function needleOf(before: string, secret: string, after = ""): Needle {
  const start = Buffer.byteLength(before);
  return { bytes: Buffer.from(before + secret + after), start, end: start + Buffer.byteLength(secret) };
}

const escaped = (text: string) => text.replace(/[^\w\u0080-\uffff]/g, "\\$&");
/** The last word before a secret, and what links the two. */
const leadOf = ({ lead }: Secret) => /(\w{1,24})(\W*)$/.exec(lead) ?? [];

/** Those that follow from a secret's value. */
function expectedNeedles(secret: Secret): Needle[] {
  if (!isOrdinary(secret.value)) return storedSpellingsOf(secret).map((spelling) => needleOf("", spelling));
  const [lead = ""] = leadOf(secret);
  return lead ? [lead, ...jsonFormsOf(lead)].map((before) => needleOf(before, secret.value)) : [];
}

/** Changes nothing, and notes the other forms that it meets: cut short, in another letter case, or after their names. */
class Witness implements BytesFilter {
  readonly id = "witness";
  readonly reach = 4096;
  /** By their secret's value. */
  readonly needles = new Map<string, Needle[]>();
  private readonly repeats: Repeats;
  private readonly inTheirPlaces: RegExp[];

  constructor(secrets: readonly Secret[]) {
    this.repeats = new Repeats(secrets, storedSpellingsOf);
    const patterns = secrets.flatMap((secret) => {
      const [, word] = leadOf(secret);
      return isOrdinary(secret.value) && word ? `(${word}${LINK})(${escaped(secret.value)})(?![A-Za-z0-9])` : [];
    });
    this.inTheirPlaces = [...new Set(patterns)].map((pattern) => new RegExp(pattern, "g"));
  }

  apply(bytes: Buffer): boolean {
    const text = bytes.toString();
    for (const { start, end, secret, isBeginning } of this.repeats.in(text)) {
      // At an edge, a secret only seems to be cut. The next read sees it whole.
      if (end - start < SHORTEST_PIECE || ((start === 0 || end === text.length) && text.length > this.reach)) continue;
      // Other keys may begin alike, so a beginning is redacted only where it ends the same way.
      const [after = ""] = isBeginning ? text.slice(end, end + 2) : "";
      this.note(
        secret.value,
        needleOf("", text.slice(start, end).replace(/\\+$/, ""), text[end - 1] === "\\" ? "" : after),
      );
    }
    for (const pattern of this.inTheirPlaces) {
      for (const [, before = "", value = ""] of text.matchAll(pattern)) this.note(value, needleOf(before, value));
    }
    return false;
  }

  note(value: string, ...needles: Needle[]): void {
    entryOf(this.needles, value, () => []).push(...needles);
  }
}

/** By each secret's value. Reads the files of the sessions that hold them. */
export function needlesOf(
  context: Context,
  secrets: readonly Secret[],
  holders: readonly StoredSession[],
): Map<string, Needle[]> {
  const witness = new Witness(secrets);
  for (const secret of secrets) witness.note(secret.value, ...expectedNeedles(secret));
  for (const entry of holders) for (const read of wholeSourcesOf(context, entry)) read(witness);
  return witness.needles;
}
