// The git commands that keep, put aside or throw away what is in the working tree.
import type { TreeAction } from "../../model/git-actions";
import { present } from "../../model/text";
import { isFileName } from "./effect";
import { resolve } from "./folders";
import type { GitCommand } from "./git-command";
import { COMMIT_VALUED } from "./git-results";
import { hasAny, names, splitArguments, valuesOf } from "./options";
import type { Text } from "./words";

/** `pathspecs` are as the command gave them; none means the whole checkout. */
type Reading = Omit<TreeAction, "position" | "command" | "paths" | "isUncertain"> & {
  command?: string;
  pathspecs?: Text[];
  /** Its output shows whether it worked, whatever the script's status. */
  worked?: boolean;
  isPartial?: boolean;
};
type Reader = (args: Text[], output: string) => Reading[];

const sourceOf = (revision: Text) => (revision === "HEAD" || revision === "@" ? "head" : "elsewhere");
const SWITCHED = /^(?:Switched to|Already on|HEAD is now at|Your branch)/m;

const commitsIn = (output: string) =>
  [...output.matchAll(/^(?:Output: )?\[.{1,300}? ([\da-f]{7,64})\] /gm)].map(([, id]) => id);

const add: Reader = (args, output) => {
  const given = splitArguments(args);
  if (hasAny(given, "n", "dry-run", "N", "intent-to-add")) return [];
  const takesUntracked = !hasAny(given, "u", "update") || undefined;
  // A script that adds, commits and then fails to push has still added.
  const worked = commitsIn(output).length > 0 || undefined;
  const isPartial = hasAny(given, "p", "patch", "i");
  return [{ kind: "stage", pathspecs: given.operands, takesUntracked, isPartial, worked }];
};

const stageOwnWork: Reader = (args) => {
  const given = splitArguments(args);
  if (hasAny(given, "n", "dry-run", "cached")) return [];
  return [{ kind: "stage", pathspecs: given.operands, takesUntracked: true }];
};

const commit: Reader = (args, output) => {
  const given = splitArguments(args, COMMIT_VALUED);
  if (hasAny(given, "dry-run")) return [];
  const [made, other] = commitsIn(output);
  const worked = made === undefined ? undefined : true;
  const pathspecs = given.operands;
  const save: Reading = { kind: "save", pathspecs, worked, commit: other === undefined ? made : undefined };
  return hasAny(given, "a", "all") || pathspecs.length > 0 ? [{ kind: "stage", pathspecs, worked }, save] : [save];
};

const checkout: Reader = (args, output) => {
  const given = splitArguments(args, names("b B orphan conflict"));
  const { operands } = given;
  const dashes = args.indexOf("--");
  const [first] = operands;
  const switches = hasAny(given, "b", "B", "orphan", "detach") || (operands.length <= 1 && SWITCHED.test(output));
  if (dashes < 0 && (switches || operands.length === 0 || first === undefined)) {
    return hasAny(given, "f", "force") ? [{ kind: "discard", source: "head" }] : [];
  }
  const isPath = (word: Text) => !!word && (isFileName(word) || /^\.|\/$/.test(word));
  const namesRevision = dashes < 0 ? operands.length > 1 && !isPath(first) : operands.length > args.length - dashes - 1;
  const pathspecs = operands.slice(namesRevision ? 1 : 0);
  if (pathspecs.length === 0) return [];
  const ownSource = hasAny(given, "ours", "theirs") ? "head" : "index";
  const source = namesRevision ? sourceOf(first) : ownSource;
  return [{ kind: "discard", pathspecs, source, isPartial: hasAny(given, "p", "patch") }];
};

const restore: Reader = (args) => {
  const given = splitArguments(args, names("s source"));
  const pathspecs = given.operands;
  if (pathspecs.length === 0) return [];
  const isStaged = hasAny(given, "S", "staged");
  if (isStaged && !hasAny(given, "W", "worktree")) return [{ kind: "unstage", pathspecs }];
  const revisions = valuesOf(given, "s", "source");
  const ownSource = isStaged || hasAny(given, "ours", "theirs") ? "head" : "index";
  const source = revisions.length > 0 ? sourceOf(revisions[0]) : ownSource;
  return [{ kind: "discard", pathspecs, source, isPartial: hasAny(given, "p", "patch") }];
};

const reset: Reader = (args, output) => {
  const given = splitArguments(args);
  const { operands } = given;
  if (hasAny(given, "soft", "keep", "merge")) return [];
  if (!hasAny(given, "hard")) return [{ kind: "unstage", pathspecs: operands.filter((word) => word !== "HEAD") }];
  const reached = /HEAD is now at ([\da-f]{7,64})/.exec(output)?.[1];
  const source = operands.length === 0 ? "head" : sourceOf(operands[0]);
  const worked = reached === undefined ? undefined : true;
  return [{ kind: "discard", command: "git reset --hard", source, commit: reached, worked }];
};

const stash: Reader = (args, output) => {
  const given = splitArguments(args, names("m message"));
  const [verb = "push", ...operands] = args[0]?.startsWith("-") ? ["push", ...given.operands] : given.operands;
  const says = (pattern: RegExp) => pattern.test(output) || undefined;
  const which = operands.length === 0 ? 0 : Number(/^(?:stash@\{)?(\d+)\}?$/.exec(operands[0] ?? "")?.[1] ?? 0);
  const isPartial = which === 0 && operands.length > 0 && !/^(?:stash@\{0\}|0)$/.test(operands[0] ?? "");
  const drop: Reading = { kind: "dropStash", stash: which, isPartial, worked: says(/^Dropped /m) };
  switch (verb) {
    case "push":
    case "save": {
      const worked = says(/Saved working directory/);
      // Whatever the session had edited was committed by then.
      if (!worked && says(/No local changes to save/))
        return [
          { kind: "stage", worked: true },
          { kind: "save", worked: true },
        ];
      return [
        {
          kind: "stash",
          pathspecs: verb === "push" ? operands : [],
          takesUntracked: hasAny(given, "u", "a", "include-untracked", "all") || undefined,
          keepsIndex: hasAny(given, "k", "keep-index") || undefined,
          isPartial: hasAny(given, "p", "patch", "S", "staged"),
          worked,
        },
      ];
    }
    case "pop":
    case "apply": {
      if (says(/would be overwritten by merge/)) return [];
      const hasConflicts = says(/^CONFLICT /m);
      const unstash: Reading = { kind: "unstash", stash: which, isPartial, worked: drop.worked ?? hasConflicts };
      return verb === "pop" && !hasConflicts ? [unstash, drop] : [unstash];
    }
    case "drop":
      return [drop];
    default:
      return [];
  }
};

const READERS = new Map<string, Reader>(
  Object.entries({ add, mv: stageOwnWork, rm: stageOwnWork, commit, checkout, restore, reset, stash }).map(
    ([verb, read]) => [`git ${verb}`, read],
  ),
);

/** Git expands these itself. */
const PATTERN = /[*?[]|^:/;

export function treeActions(
  { name, args, folder, isLost, outcome, position }: GitCommand,
  output: string,
): TreeAction[] {
  if (isLost) return [];
  return (READERS.get(name)?.(args, output) ?? []).flatMap(({ pathspecs = [], worked, isPartial, ...reading }) => {
    if (outcome === "failed" && !worked) return [];
    const paths = pathspecs.flatMap((word) => (word && !PATTERN.test(word) && resolve(folder, word)) || []);
    const isVague = paths.length < pathspecs.length;
    const isUncertain = isVague || isPartial === true || (outcome !== "ok" && !worked);
    return present<TreeAction>({
      command: name,
      ...reading,
      position,
      folder,
      paths: isVague || paths.length === 0 ? undefined : paths,
      isUncertain: isUncertain || undefined,
    });
  });
}
