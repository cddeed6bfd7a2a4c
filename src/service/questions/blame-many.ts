import path from "node:path";
import pMap from "p-map";
import type { FileBlame } from "../../model/blame";
import { UserError } from "../../model/errors";
import type { Catalog } from "../catalog";
import type { Engine } from "../engine";
import { blameFile, type BlameOptions } from "./blame";

/** Most of a file's time is spent waiting for git. */
export const FILES_AT_ONCE = { concurrency: 6 };

export interface BlameOrRefusal extends FileBlame {
  /** Why it has no ranges: it is missing, binary or too large. */
  error?: string;
}

export function blameOrRefusal(engine: Engine, catalog: Catalog, file: string, options?: BlameOptions) {
  return blameFile(engine, catalog, file, options).catch((error: unknown): BlameOrRefusal => {
    if (!(error instanceof UserError)) throw error;
    return { path: path.resolve(file), ranges: [], sessions: [], error: error.message };
  });
}

export const blameFiles = (engine: Engine, catalog: Catalog, files: string[]): Promise<BlameOrRefusal[]> =>
  pMap(files, (file) => blameOrRefusal(engine, catalog, file), FILES_AT_ONCE);
