import path from "node:path";
import type { Agent, Machine, Opening, WholeFormat } from "../agent";
import { count, filled } from "../json";
import { disk } from "../reading/bytes";
import { namesIn } from "../reading/unread";
import { wholeFileIn } from "./calls";
import { readConversation } from "./conversation";
import { fullTranscriptOf, keptWith } from "./places";

const CLI = "antigravity-cli";
const EDITORS = ["antigravity", "antigravity-ide"];
const TRANSCRIPT = /^[^/]+\/\.system_generated\/logs\/transcript(?:_full)?\.jsonl$/;
const BY_EDITOR = /[\\/]antigravity(?:-ide)?[\\/]brain[\\/]/;

function isTranscript({ records }: Opening, file: string): boolean {
  const hasSteps = records.some(
    (step) => count(step.step_index) !== undefined && filled(step.source) && filled(step.type),
  );
  const full = hasSteps ? fullTranscriptOf(file) : undefined;
  return hasSteps && !(full && disk.exists(full));
}

/**
 * The history is no side file: it changes at every prompt, which would have all conversations read again. A line is in
 * it before the transcript has that prompt.
 */
const common = { version: 1, keptWith, replacedBy: fullTranscriptOf, isAppendOnly: () => true, read: readConversation };

/** The two are alike, but only the CLI's conversations can be resumed by a command. */
const cliFormat: WholeFormat = {
  ...common,
  name: CLI,
  owns: (relative) => relative.startsWith("brain/") && TRANSCRIPT.test(relative.slice("brain/".length)),
  recognises: (opening, file) => !BY_EDITOR.test(file) && isTranscript(opening, file),
};

const editorFormat: WholeFormat = {
  ...common,
  name: "antigravity-editor",
  owns: (relative) => TRANSCRIPT.test(relative),
  recognises: (opening, file) => BY_EDITOR.test(file) && isTranscript(opening, file),
};

const storedConversations = ({ home }: Machine) =>
  [CLI, ...EDITORS].flatMap((product) => {
    const folder = path.join(home, ".gemini", product, "conversations");
    const names = namesIn(folder).filter((name) => /\.(?:pb|db)$/.test(name));
    const all = names.map((name) => ({ id: path.parse(name).name, path: path.join(folder, name) }));
    // A subagent is no session, so its id does not show that it was read.
    return all.filter(({ id }) =>
      namesIn(path.join(folder, "..", "brain", id, ".system_generated", "logs")).every(
        (name) => !name.startsWith("transcript"),
      ),
    );
  });

export const antigravity: Agent = {
  id: "antigravity",
  label: "Antigravity",
  mark: { letters: "AG", color: "#943fa8" },
  // The CLI's is one level higher, so that a file's name below it tells the format.
  folders: ({ home }) => [
    path.join(home, ".gemini", CLI),
    ...EDITORS.map((editor) => path.join(home, ".gemini", editor, "brain")),
  ],
  enters: (relative) => /^(?:brain\/)?[^/]+(?:\/\.system_generated(?:\/logs)?)?$/.test(relative),
  otherFiles: /\/(?:antigravity[^/]*\/history\.jsonl|\.system_generated\/(?:logs\/transcript\.jsonl|messages\/[^/]+))$/,
  formats: [cliFormat, editorFormat],
  unreadStores: [
    { why: "a conversation with no transcript; its own format is not published", sessions: storedConversations },
  ],
  questionTools: ["ask_question", "ask_permission"],
  harmlessTools: ["search_web", "read_url_content", "list_permissions"],
  wholeFileIn,
  resume: (id, format) => (format === CLI ? { command: "agy", args: ["--conversation", id] } : undefined),
};
