// An image's bytes are kept once, in an event of their own. Prompts and results name it by its id.
import type { Source } from "../agent";
import { filled, type Json, object, objects, parseJson } from "../json";
import { slice } from "../reading/bytes";
import type { Recorder } from "../recorder";

/** Where the latest are. An image is large, so it is read again, not kept. */
export type Assets = [assetId: string, offset: number, length: number][];

const MOST_ASSETS = 500;

export function noteAsset(data: Json, assets: Assets, out: Recorder): void {
  const assetId = filled(data.assetId);
  if (assetId && assets.push([assetId, out.offset, out.length]) > MOST_ASSETS) assets.shift();
}

/** Puts the bytes of the assets that an event names in their places. Gives the spans of the assets' records. */
export function inlineAssets(data: Json, assets: Assets, { path, files }: Source): number[] {
  if (assets.length === 0) return [];
  const { binaryResultsForLlm, contents } = object(data.result);
  return [data.attachments, binaryResultsForLlm, contents].flatMap(objects).flatMap((item) => {
    const found = item.data === undefined && assets.findLast(([assetId]) => assetId === item.assetId);
    if (!found) return [];
    const [, offset, length] = found;
    const record = parseJson(files.withBytes(path, (bytes) => slice(bytes, offset, length).toString()));
    const asset = object(object(record).data);
    Object.assign(item, { mimeType: asset.mimeType ?? item.mimeType, data: asset.data });
    return [offset, length];
  });
}

/** The events of the record just read cannot be read back without their assets' records. */
export function keepAssetSpans(assetSpans: readonly number[], out: Recorder): void {
  if (assetSpans.length === 0) return;
  for (const { spans } of out.recorded.values()) if (spans.at(-2) === out.offset) spans.unshift(...assetSpans);
}
