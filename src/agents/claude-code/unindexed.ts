// Two fifths of a transcript are copies of text that the index has no use for. They are found without being decoded.
// A quote inside a JSON string is escaped, so these marks match only a record's own structure.
import type { Cut } from "../reading/json-lines";

const mark = (text: string) => Buffer.from(text);
// A search is quickest when its first byte is rare.
const RESULT = mark('UseResult":{');
const ORIGINAL = mark('File":"');
const STRING_END = mark('","');
const HISTORY = mark('zedMessages":[');
const HISTORY_END = mark('],"type":"agent_progress"');
const RECORD_START = mark('{"parentUuid"');

const OPENING_BYTES = 600;
/** A result that begins with a second copy of the call's output. */
const REPEATED_OUTPUT = /^(?:"stdout":"|"type":"text","file":\{"filePath":"(?:[^"\\]|\\.)*","content":")/;

const hasAt = (line: Buffer, at: number, text: string) => line.toString("latin1", at, at + text.length) === text;

function repeatedOutput(line: Buffer, result: number): Cut | undefined {
  const opening = REPEATED_OUTPUT.exec(line.toString("latin1", result, result + OPENING_BYTES));
  return opening ? restOfString(line, result + opening[0].length) : undefined;
}

/** To the quote before the next field. If the text itself ends in `",`, what is left is no JSON and is read whole. */
function restOfString(line: Buffer, start: number): Cut | undefined {
  const end = line.indexOf(STRING_END, start);
  return end < 0 ? undefined : [start, end];
}

/** The file before an edit is only needed where no diff follows it. */
function originalFile(line: Buffer, result: number): Cut | undefined {
  const at = line.indexOf(ORIGINAL, result);
  if (at < 0 || !hasAt(line, at - '"original'.length, '"original')) return undefined;
  const cut = restOfString(line, at + ORIGINAL.length);
  return cut && hasAt(line, cut[1], '","structuredPatch":[{"oldStart"') ? cut : undefined;
}

/** Each echo of a subagent's record may repeat all those before it. */
function subagentHistory(line: Buffer): Cut | undefined {
  const at = line.indexOf(HISTORY);
  const end = at < 0 ? at : line.indexOf(HISTORY_END, at);
  // A record that was cut short may have the next one on its line.
  return end < 0 || line.includes(RECORD_START, at) ? undefined : [at + HISTORY.length, end];
}

export function unindexed(line: Buffer): Cut | undefined {
  const at = line.indexOf(RESULT);
  const result = at + RESULT.length;
  return subagentHistory(line) ?? (at < 0 ? undefined : (repeatedOutput(line, result) ?? originalFile(line, result)));
}
