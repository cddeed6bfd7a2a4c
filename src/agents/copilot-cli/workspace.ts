import path from "node:path";
import type { SourceMeta } from "../../model/source";
import { present } from "../../model/text";
import { filled, type Json, object } from "../json";
import type { Files } from "../reading/bytes";
import { parsers } from "../reading/parsers";

/** The workspace file beside a log. Only a session with a folder of its own has one. */
export const workspaceFileOf = (log: string): string | undefined =>
  path.basename(log).toLowerCase() === "events.jsonl" ? path.join(path.dirname(log), "workspace.yaml") : undefined;

function parseYaml(text: string): Json {
  try {
    // With this schema every value is text, so a branch named 1.10 keeps its name.
    return object(parsers().parseYaml(text, { schema: "failsafe", customTags: ["null"], logLevel: "error" }));
  } catch {
    return {};
  }
}

/** What the workspace.yaml beside a log says about its session. */
export function readWorkspace(log: string, files: Files): SourceMeta {
  const file = workspaceFileOf(log);
  const text = file && files.sideText(file);
  const fields = text ? parseYaml(text) : {};
  const isGenerated = fields.user_named === "false";
  return present<SourceMeta>({
    name: isGenerated ? undefined : filled(fields.name),
    summary: (isGenerated ? filled(fields.name) : undefined) ?? filled(fields.summary),
    cwd: filled(fields.cwd),
    gitRoot: filled(fields.git_root),
    repository: filled(fields.repository),
    branch: filled(fields.branch),
  });
}
