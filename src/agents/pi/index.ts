import path from "node:path";
import type { Agent } from "../agent";
import { plainRead } from "../calls/whole-file";
import { sessionFormat } from "./session";

/** How `read` says that it shows only a part, or a picture. */
const NOT_THE_TEXT = /\n\n\[(?:Showing lines \d|\d+ more lines in file)[^\n]*\]$|^\[Line \d+ is |^Read image file /;

export const pi: Agent = {
  id: "pi",
  label: "Pi",
  mark: { letters: "PI", color: "#b3363c" },
  folders({ home, env }) {
    const expanded = (folder?: string) => (folder ? [folder.replace(/^~(?=[\\/]|$)/, () => home)] : []);
    const roots = [...expanded(env.PI_CODING_AGENT_DIR), path.join(home, ".pi", "agent")];
    return [...roots.map((root) => path.join(root, "sessions")), ...expanded(env.PI_CODING_AGENT_SESSION_DIR)];
  },
  formats: [sessionFormat],
  // Extensions that come with Pi add these.
  questionTools: ["question", "questionnaire"],
  harmlessTools: ["todo", "tool_search"],
  dropsCarriageReturns: true,
  wholeFileIn: (call, output) =>
    call.name === "read" && !NOT_THE_TEXT.test(output) ? plainRead(call, output) : undefined,
  // From another folder, Pi only offers to fork the session.
  resume: (id) => ({ command: "pi", args: ["--session", id], onlyInOwnFolder: true }),
  nameForResuming: (name, cwd) =>
    `--${cwd.replace(/^[/\\]/, "").replace(/[/\\:]/g, "-")}--/${path.posix.basename(name)}`,
};
