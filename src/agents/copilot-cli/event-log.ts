import path from "node:path";
import type { LogFormat } from "../agent";
import { filled, object } from "../json";
import { type Assets, inlineAssets, keepAssetSpans, noteAsset } from "./assets";
import { describeCall } from "./calls";
import { readEvent, writerOf } from "./events";
import { freshState, type State } from "./state";
import { readWorkspace, workspaceFileOf } from "./workspace";

const IN_PLACE = /[\\/]session-state[\\/]([^\\/]+)(?:[\\/]events)?\.jsonl$/i;

export const eventLogFormat: LogFormat<State & { assets: Assets }> = {
  name: "copilot-cli",
  version: 1,
  owns: (relative) => /^session-state\/[^/]+(?:\/events)?\.jsonl$/i.test(relative),
  recognises: ({ records }, file) => writerOf(records, file) === "cli",
  sideFiles: (file) => [workspaceFileOf(file) ?? []].flat(),
  replacedBy: (file) => (workspaceFileOf(file) ? undefined : path.join(file.replace(/\.jsonl$/i, ""), "events.jsonl")),

  start({ path: file }, { meta }) {
    const stem = workspaceFileOf(file) ? path.basename(path.dirname(file)) : path.parse(file).name;
    meta.sessionId = IN_PLACE.exec(file)?.[1] ?? stem;
    return { ...freshState(), assets: [], ledger: { counted: [], gaps: [] } };
  },

  record(record, state, out, source) {
    const data = object(record.data);
    if (record.type === "session.binary_asset") noteAsset(data, state.assets, out);
    const assetSpans = inlineAssets(data, state.assets, source);
    readEvent(record, state, out, describeCall);
    keepAssetSpans(assetSpans, out);
    if (record.type !== "session.start") return;
    const { path: file, files } = source;
    const { meta } = out;
    const id = filled(data.sessionId) ?? meta.sessionId;
    // A copy kept elsewhere is known by the id in its records. In place, another id is that of a fork's origin.
    if (!IN_PLACE.test(file)) meta.sessionId = id;
    else if (id !== meta.sessionId) meta.parentId = id;
    if (state.cwd === undefined) {
      state.cwd = readWorkspace(file, files).cwd;
      state.cwdSpan = [out.offset, out.length];
    }
  },

  describe({ path: file, files }, meta, { model }) {
    const workspace = readWorkspace(file, files);
    if (workspace.repository && workspace.repository !== meta.repository) meta.remote = undefined;
    Object.assign(meta, workspace);
    if (model) meta.models ??= [model];
  },
};
