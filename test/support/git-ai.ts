import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";

export const hashOf = (tool: string, id: string) => createHash("sha256").update(`${tool}:${id}`).digest("hex");
export const keyOf = (tool: string, id: string) => `s_${hashOf(tool, id).slice(0, 14)}`;

export const recordOf = (tool: string, id: string, model = "model-1") => ({
  agent_id: { tool, id, model },
  human_author: "Ada <ada@example.com>",
});

export const noteText = (attributions: string, records: object = {}) =>
  `${attributions}\n---\n${JSON.stringify({ schema_version: "authorship/3.0.0", prompts: {}, ...records })}`;

/** A note in which one session wrote these lines of a file. */
export const noteOf = (file: string, ranges: string, tool: string, id: string) =>
  noteText(`${file}\n  ${keyOf(tool, id)}::t_0123456789abcd ${ranges}`, {
    sessions: { [keyOf(tool, id)]: recordOf(tool, id) },
  });

/** Makes a ref hold just these notes, by their paths. */
export function setNotes(cwd: string, env: NodeJS.ProcessEnv, notes: Record<string, string>, ref = "refs/notes/ai") {
  const files = Object.entries(notes).map(
    ([path, text]) => `M 100644 inline ${path}\ndata ${Buffer.byteLength(text)}\n${text}\n`,
  );
  const input = `commit ${ref}\ncommitter T <t@example.com> 1767225600 +0000\ndata 0\n${files.join("")}`;
  execFileSync("git", ["fast-import", "--quiet", "--force"], { cwd, env, input });
}
