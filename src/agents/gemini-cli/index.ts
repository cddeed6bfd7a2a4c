import path from "node:path";
import type { Agent } from "../agent";
import { documentFormat, logFormat } from "./chat";

export const geminiCli: Agent = {
  id: "gemini-cli",
  folders: ({ home, env }) =>
    [env.GEMINI_CLI_HOME, home].flatMap((root) => (root ? path.join(root, ".gemini", "tmp") : [])),
  enters: (relative) => /^[^/]+(?:\/chats(?:\/[^/]+)?)?$/.test(relative),
  formats: [documentFormat, logFormat],
  resume: (id) => ({ command: "gemini", args: ["--resume", id], onlyInOwnFolder: true }),
};
