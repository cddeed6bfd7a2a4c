// Whether a file that gave no session looks as if it held one.
import path from "node:path";
import { disk, slice } from "../../agents/reading/bytes";
import { readDatabase } from "../../agents/reading/databases";
import { soundsLikeSessions, unknownTables } from "../../agents/reading/unread";
import { recognise } from "../../agents/recognise";

const OPENING_BYTES = 64 * 1024;

const DATABASE = /\.(?:db|sqlite3?)$/i;
const LOG = /\.(?:jsonl|ndjson)(?:\.zst)?$/i;
const DOCUMENT = /\.json(?:\.zst)?$/i;
/** These cannot be looked into. */
const OPAQUE = /\.(?:pb|(?:jsonl?|ndjson)\.(?:gz|br|xz|bz2|lz4|enc))$/i;
const NAMED_BY_ID = /[\da-f]{8}|\d{4}-\d\d-\d\d/i;
const PRIVATE = /auth|cred|token|secret|account|config|setting/i;

const ANY_ROLE = /"(?:role|type|kind|speaker|author)"\s*:\s*"(?:user|human|assistant|model)(?:[._]\w+)?"/i;
const AGENTS_ROLE = /"(?:role|type|kind|speaker|author)"\s*:\s*"(?:assistant|model|gemini)(?:[._]\w+)?"/i;

const openingOf = (file: string) => disk.withBytes(file, (bytes) => slice(bytes, 0, OPENING_BYTES).toString());

/** A file that cannot be opened looks like nothing. */
function safely(look: () => boolean): boolean {
  try {
    return look();
  } catch {
    return false;
  }
}

/** Agents keep their credentials among their transcripts, so a name must give a reason to open a file. */
export function isNamedLikeTranscript(file: string): boolean {
  const name = path.basename(file);
  if (PRIVATE.test(name)) return false;
  if (LOG.test(name) || DATABASE.test(name)) return true;
  if (!DOCUMENT.test(name) && !OPAQUE.test(name)) return false;
  return NAMED_BY_ID.test(name) || soundsLikeSessions(name) || soundsLikeSessions(path.basename(path.dirname(file)));
}

/** Of a file that no format owns. */
export const looksLikeTranscript = (file: string): boolean =>
  safely(() => {
    if (DATABASE.test(file)) return readDatabase(file, (database) => unknownTables(database, []).length > 0);
    return OPAQUE.test(file) || ANY_ROLE.test(openingOf(file)) || recognise(file) !== undefined;
  });

/** A session that was opened and left has no reply. */
export const hasReplies = (file: string): boolean => safely(() => AGENTS_ROLE.test(openingOf(file)));
