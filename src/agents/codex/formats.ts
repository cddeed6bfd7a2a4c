import path from "node:path";
import type { LogFormat, WholeFormat } from "../agent";
import { isObject, type Json, object, objects, parseDocument } from "../json";
import { isCompressed } from "../reading/bytes";
import { readRow } from "../reading/rows";
import { nameOf, namesFile, ownName, sessionAbove } from "./neighbours";
import { readResponseItem, readWrapped } from "./records";
import { freshState, renewBasis, type State } from "./state";
import { readHeader } from "./threads";

/** The thread's id, and after a revert the rollout's own. */
const IDS_IN_NAME = /([\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12})(_[\da-f-]{36})?\.json/i;

const threadInName = (file: string) => IDS_IN_NAME.exec(path.basename(file))?.[1] ?? path.parse(file).name;
const isBareHeader = (record: Json) =>
  record.type === undefined && typeof record.id === "string" && typeof record.timestamp === "string";

/** Since about September 2025 each record is wrapped, with its time. Before, a header was followed by bare items. */
export const rolloutFormat: LogFormat<State> = {
  name: "codex",
  version: 1,
  owns: (relative) => /\.jsonl(?:\.zst)?$/i.test(relative),
  recognises: ({ records }) =>
    records.some(
      (record) =>
        ((record.type === "session_meta" || record.type === "response_item") && isObject(record.payload)) ||
        (isBareHeader(record) && "instructions" in record) ||
        record.record_type === "state",
    ),
  sideFiles: namesFile,
  keptWith: (file) => ownName(threadInName(file), file),
  replacedBy: (file) => (isCompressed(file) ? file.slice(0, -".zst".length) : undefined),

  start({ path: file }, { meta }) {
    const scope = (meta.sessionId = threadInName(file));
    return { ...freshState(), scope, isRevert: IDS_IN_NAME.exec(path.basename(file))?.[2] !== undefined };
  },

  record(record, state, out) {
    if (out.basis.length === 0) renewBasis(state, out);
    const reading = { state, out, timestamp: out.time(record.timestamp), position: out.offset };
    if (isBareHeader(record)) {
      state.isBare = true;
      readHeader(record, reading);
    } else if (record.record_type !== undefined) state.isBare = true;
    else if (state.isBare && record.payload === undefined) readResponseItem(record, reading);
    else {
      // A newer version may go on with an old file.
      state.isBare = false;
      readWrapped(record, reading);
    }
  },

  describe({ path: file, files }, meta, state) {
    if (!meta.isSubagent) meta.name = nameOf(meta.sessionId, file, files) ?? meta.name;
    else if (state.isNested && meta.sessionId) meta.sessionId = sessionAbove(meta.sessionId, file, files);
  },
};

/** The first CLI's: one document, written again after each turn. */
export const documentFormat: WholeFormat = {
  name: "codex-json",
  version: 1,
  owns: (relative) => /(?:^|\/)rollout-[^/]*\.json$/i.test(relative),
  recognises: ({ text }) =>
    /^\s*\{\s*"session"\s*:\s*\{/.test(text) && /"instructions"\s*:|"items"\s*:\s*\[/.test(text),

  read({ path: file, files }, out) {
    const { session, items } = object(parseDocument(files.text(file)));
    const state = { ...freshState(), isBare: true };
    out.meta.sessionId = threadInName(file);
    readHeader(object(session), { state, out, position: 0 });
    for (const [position, item] of objects(items).entries()) {
      out.stats.totalLines++;
      readRow(out, `item ${String(position + 1)}`, () => {
        readResponseItem({ type: "message", ...item }, { state, out, position });
      });
    }
  },
};
