import { createHash } from "node:crypto";
import type { bareRepository, TreeFiles } from "./team";

export const ENTIRE_BRANCH = "refs/heads/entire/checkpoints/v1";

export interface StoredCopy {
  id: string;
  /** Its transcript, as full.jsonl. */
  text?: string;
  metadata?: object;
  /** More files of its folder. */
  files?: TreeFiles;
}

export const checkpointId = (seed: string) => createHash("md5").update(seed).digest("hex").slice(0, 12);

export const filesOfCopy = ({ id, text, metadata, files }: StoredCopy): TreeFiles => ({
  "metadata.json": JSON.stringify({ session_id: id, created_at: "2026-10-02T00:00:00Z", ...metadata }),
  ...(text !== undefined && { "full.jsonl": text }),
  ...files,
});

export const below = (folder: string, files: TreeFiles): TreeFiles =>
  Object.fromEntries(Object.entries(files).map(([name, text]) => [folder + name, text]));

const checkpointOf = (copies: StoredCopy[]): TreeFiles =>
  Object.assign({ "metadata.json": "{}" }, ...copies.map((copy, at) => below(`${at}/`, filesOfCopy(copy))));

/** Writes checkpoints as Entire does. Each returns the checkpoint's id. */
export function entireIn(remote: ReturnType<typeof bareRepository>) {
  let made = 0;
  const nextId = () => checkpointId(String(made++));

  function onBranch(author: string, copies: StoredCopy[], { id = nextId(), ref = ENTIRE_BRANCH, files = {} } = {}) {
    const tree = below(`${id.slice(0, 2)}/${id.slice(2)}/`, { ...checkpointOf(copies), ...files });
    remote.write(ref, tree, { author, isOnTop: remote.git("for-each-ref", ref) !== "" });
    return id;
  }

  function inRef(author: string, copies: StoredCopy[], id = nextId()) {
    remote.write(`refs/entire/checkpoints/${id.slice(-2)}/${id}`, checkpointOf(copies), { author });
    return id;
  }
  return { onBranch, inRef };
}
