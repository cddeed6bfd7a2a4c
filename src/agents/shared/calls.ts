import type { FileChange, Hunk, Replacement } from "../../model/changes";
import type { FileTouch, ToolCall } from "../../model/events";
import { present } from "../../model/text";
import { count, type Json, list, object, objects, string } from "../json";
import { gitActionFrom } from "./git-actions";
import { flag, label, oneOf, optionalPathIn, pathIn, required, whole } from "./values";

const OUTCOMES = ["ok", "failed", "rejected", "unknown"] as const;
const TOOL_KINDS = ["read", "edit", "search", "shell", "subagent", "other"] as const;
const CHANGE_KINDS = ["create", "update", "overwrite", "append", "delete", "move", "copy"] as const;
const WITHHELD = "Not shared: it names an ignored file, or one outside the repository";

const optionalList = <T>(value: unknown, read: (fields: Json) => T): T[] | undefined =>
  value === undefined ? undefined : list(value).map((item) => read(object(item)));

function hunkFrom({ oldStart, newStart, lines }: Json): Hunk {
  const texts = required(Array.isArray(lines) ? lines : undefined, "a hunk").map((line) =>
    required(string(line), "a hunk's line"),
  );
  return present<Hunk>({ oldStart: whole(oldStart), newStart: whole(newStart), lines: texts });
}

const replacementFrom = ({ oldText, newText, all }: Json) =>
  present<Replacement>({
    oldText: required(string(oldText), "a replaced text"),
    newText: required(string(newText), "a replacement"),
    all: flag(all),
  });

function changeFrom(file: Json, root: string): FileChange | undefined {
  if (file.did === "read" || file.did === "write") return undefined;
  return present<FileChange>({
    kind: required(oneOf(CHANGE_KINDS, file.did), "what was done to a file"),
    from: optionalPathIn(root, file.from),
    after: string(file.after),
    hunks: optionalList(file.hunks, hunkFrom),
    replacements: optionalList(file.replacements, replacementFrom),
    substitutions: optionalList(file.substitutions, replacementFrom),
  });
}

const touchFrom = (file: Json, root: string) =>
  present<FileTouch>({
    path: pathIn(root, file.path),
    operation: file.did === "read" ? "read" : "write",
    outcome: oneOf(OUTCOMES, file.outcome),
    inferred: flag(file.inferred),
    change: changeFrom(file, root),
  });

/** Below `full` a call has no command, so its row says what came of it. */
function targetOf(record: Json, { files, gitActions = [] }: Pick<ToolCall, "files" | "gitActions">) {
  const names = objects(record.files).flatMap(({ path }) => string(path) ?? []);
  const commits = gitActions.flatMap((one) => (one.kind === "commit" ? `Commit ${one.id} ${one.subject}`.trim() : []));
  if (files.length + commits.length > 0) return [...new Set(names), ...commits].join(", ");
  return record.withheld === true && record.input === undefined ? WITHHELD : undefined;
}

type Common = Pick<ToolCall, "id" | "timestamp" | "subagent">;

export function callFrom(record: Json, common: Common, root: string): ToolCall {
  const files = optionalList(record.files, (file) => touchFrom(file, root)) ?? [];
  const gitActions = optionalList(record.git, (action) => gitActionFrom(action, root))?.flat();
  return present<ToolCall>({
    ...common,
    kind: "tool",
    name: required(label(record.tool), "a tool's name"),
    toolKind: oneOf(TOOL_KINDS, record.kind) ?? "other",
    target: string(record.target) ?? targetOf(record, { files, gitActions }),
    input: record.input ?? {},
    output: string(record.output),
    outcome: oneOf(OUTCOMES, record.outcome) ?? "unknown",
    durationMs: count(record.durationMs),
    model: label(record.model),
    spawned: label(record.spawned),
    scripts: optionalList(record.scripts, ({ text, folder }) => ({
      text: required(string(text), "a script"),
      cwd: optionalPathIn(root, folder),
    })),
    files,
    gitActions: gitActions?.length ? gitActions : undefined,
  });
}
