// Which version of which file a document shows.
import type * as vscode from "vscode";
import { committedVersionOf } from "../pending-changes/commit-documents";

export interface FileVersion {
  path: string;
  /** Absent for the working tree's version and the index's, whose lines need not be committed. */
  revision?: string;
}

/** The Git extension's names for what is staged: "" and "~", and ":1" to ":3" or "~1" to "~3" in a conflict. */
const IN_INDEX = /^(?:~?|[:~]\d)$/;

function gitVersionOf({ query }: vscode.Uri): FileVersion | undefined {
  let address: unknown;
  try {
    address = JSON.parse(query);
  } catch {
    return undefined;
  }
  const { path, ref, submoduleOf } = (address ?? {}) as Record<string, unknown>;
  // A submodule's document is a summary of its commits.
  if (typeof path !== "string" || typeof ref !== "string" || submoduleOf) return undefined;
  return IN_INDEX.test(ref) ? { path } : { path, revision: ref };
}

/** Undefined for a document that is no version of a file. */
export function fileVersionOf({ uri }: Pick<vscode.TextDocument, "uri">): FileVersion | undefined {
  if (uri.scheme === "file") return { path: uri.fsPath };
  return uri.scheme === "git" ? gitVersionOf(uri) : committedVersionOf(uri);
}
