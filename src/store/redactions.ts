// The secrets that the user has redacted. They are in the store, so that every process heeds them.
import { createHmac, randomBytes } from "node:crypto";
import fs from "node:fs";
import path from "node:path";
import { UserError } from "../model/errors";
import { type Fingerprint, fingerprintOf, type Needle, type Redaction, Redactor, SHORTEST_NEEDLE } from "./redactor";
import { namesIn, removeFile, replaceFile, replaceJsonFile } from "./replace-file";
import { sha256 } from "./sha256";

const VERSION = 1;
const RECORD = /^[0-9a-f]{32}\.json$/;
const SECRET_ID_DIGITS = 10;

/** Every read of a transcript asks for it. */
let latest: { folder: string; redactor: Redactor } | undefined;

const isFingerprint = ({ length, start, end, tag, sha256: hash }: Fingerprint) =>
  [length, start, end, tag].every((number) => Number.isInteger(number) && number >= 0) &&
  start < end &&
  end <= length &&
  /^[0-9a-f]{64}$/.test(hash);

/** Undefined unless these are the fields of a record that this release can use. */
export function redactionIn({ version, salt, fingerprints }: Record<string, unknown>): Redaction | undefined {
  if (version !== VERSION || typeof salt !== "string" || !Array.isArray(fingerprints)) return undefined;
  const all = fingerprints as Fingerprint[];
  return all.every((one: Fingerprint | null) => one && isFingerprint(one)) ? { salt, fingerprints: all } : undefined;
}

/** Throws if it cannot be used, since going on would bring its secret back. */
function readRecord(file: string): Redaction {
  let version: unknown;
  try {
    const record = JSON.parse(new TextDecoder().decode(fs.readFileSync(file))) as Record<string, unknown>;
    ({ version } = record);
    const redaction = redactionIn(record);
    if (redaction) return redaction;
  } catch {
    // It is named below.
  }
  throw new UserError(
    typeof version === "number" && version > VERSION
      ? `A newer Backstory wrote ${file}, which keeps a secret out of the store. Update this one.`
      : `${file} is damaged, and kept a secret out of the store. Delete it, and redact that secret again.`,
  );
}

function redactionOf(needles: readonly Needle[]): Redaction {
  const salt = randomBytes(16).toString("hex");
  const usable = needles.filter(({ bytes }) => bytes.length >= SHORTEST_NEEDLE);
  const all = usable.map((needle) => fingerprintOf(needle, salt));
  return { salt, fingerprints: [...new Map(all.map((one) => [one.sha256, one])).values()] };
}

/** Does what adding these needles would, and records nothing. */
export function redactorOf(needles: readonly Needle[]): Redactor {
  const redaction = redactionOf(needles);
  return new Redactor(redaction.salt, [redaction]);
}

export class Redactions {
  private readonly folder: string;
  private readonly doneFile: string;
  private readonly saltFile: string;

  constructor(store: string) {
    this.folder = path.join(store, "redactions");
    this.doneFile = path.join(store, "redacted-v1.txt");
    this.saltFile = path.join(store, "secret-ids-v1.txt");
  }

  /** Undefined if nothing was ever redacted. Throws a UserError if a record is damaged. */
  redactor(): Redactor | undefined {
    const names = this.names();
    if (names.length === 0) return undefined;
    const { folder } = this;
    const id = sha256(names.join());
    if (latest?.folder === folder && latest.redactor.id === id) return latest.redactor;
    const records = names.map((name) => readRecord(path.join(folder, name)));
    latest = { folder, redactor: new Redactor(id, records) };
    return latest.redactor;
  }

  /** From now on, no process reads these from a transcript. They are one record, so a kill leaves all or none. */
  add(needles: readonly Needle[]): void {
    this.adopt(redactionOf(needles));
  }

  /** The same for one that was made elsewhere. Its salt is its name, and must be 32 hex digits. */
  adopt({ salt, fingerprints }: Redaction): void {
    if (fingerprints.length > 0)
      replaceJsonFile(path.join(this.folder, `${salt}.json`), { version: VERSION, salt, fingerprints });
  }

  all(): Redaction[] {
    return this.names().map((name) => readRecord(path.join(this.folder, name)));
  }

  /** The redactor whose secrets may still be in the store, because no purge has run to its end since it was made. */
  unfinished(): Redactor | undefined {
    const redactor = this.redactor();
    if (!redactor) return undefined;
    return fs.existsSync(this.doneFile) && fs.readFileSync(this.doneFile, "utf8") === redactor.id
      ? undefined
      : redactor;
  }

  setFinished({ id }: Redactor): void {
    replaceFile(this.doneFile, id);
  }

  /** Has the whole store purged once more. */
  setUnfinished(): void {
    removeFile(this.doneFile);
  }

  /** Names secrets. An id is the same each time in this store, and without the store tells nothing of its secret. */
  secretIds(): (secret: string) => string {
    if (!fs.existsSync(this.saltFile)) replaceFile(this.saltFile, randomBytes(16).toString("hex"));
    const salt = fs.readFileSync(this.saltFile);
    return (secret) => createHmac("sha256", salt).update(secret).digest("hex").slice(0, SECRET_ID_DIGITS);
  }

  private names(): string[] {
    return namesIn(this.folder)
      .filter((name) => RECORD.test(name))
      .sort();
  }
}
