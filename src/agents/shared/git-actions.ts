import type { GitAction, TreeAction } from "../../model/git-actions";
import type { PullRequest } from "../../model/session";
import { present } from "../../model/text";
import { type Json, list } from "../json";
import { branchName, commitId, flag, label, matching, oneOf, optionalPathIn, pathIn, required, whole } from "./values";

const TREE_KINDS = ["stage", "unstage", "save", "discard", "stash", "unstash", "dropStash"] as const;

export function pullRequestFrom(fields: Json): PullRequest | [] {
  const number = whole(fields.number);
  if (number === undefined) return [];
  return present<PullRequest>({
    number,
    url: matching(/^https:\/\/[\w.:/~%-]+$/, label(fields.url)),
    title: label(fields.title),
    isDraft: flag(fields.isDraft),
    isOpenedHere: flag(fields.isOpenedHere),
    branch: branchName(fields.branch),
  });
}

/** Nothing for a kind that a later release has added. */
export function gitActionFrom(fields: Json, root: string): GitAction | [] {
  const folder = optionalPathIn(root, fields.folder);
  if (fields.kind === "commit") {
    const id = required(commitId(fields.id), "a commit's id");
    const subject = label(fields.subject) ?? "";
    return { kind: "commit", id, subject, branch: branchName(fields.branch), isAmend: flag(fields.isAmend), folder };
  }
  const kind = oneOf(TREE_KINDS, fields.kind);
  if (!kind) return [];
  return present<TreeAction>({
    kind,
    folder,
    command: label(fields.command) ?? "git",
    position: whole(fields.position) ?? 0,
    paths: fields.paths === undefined ? undefined : list(fields.paths).map((path) => pathIn(root, path)),
    isUncertain: flag(fields.isUncertain),
    source: oneOf(["index", "head", "elsewhere"] as const, fields.source),
    commit: commitId(fields.commit),
    takesUntracked: flag(fields.takesUntracked),
    keepsIndex: flag(fields.keepsIndex),
    stash: whole(fields.stash),
  });
}
