import type { Recipe } from "../recipe";

/** The package `@factory/cli` only starts this one. */
const PACKAGE = `@factory/cli-${process.platform}-${process.arch}`;

export const recipe: Recipe = {
  agent: "factory-droid",
  package: PACKAGE,
  command: "droid",
  program: `${PACKAGE}/bin/droid`,
  files: ({ url, model }) => ({
    ".factory/settings.json": {
      customModels: [
        { id: `custom:${model}`, model, baseUrl: url, apiKey: "none", provider: "generic-chat-completion-api" },
      ],
    },
  }),
  start: (prompt, { model }) => ["exec", "--model", `custom:${model}`, "--auto", "high", prompt],
  resumeNeedsAccount: true,
  // It starts a subagent only for a user who has logged in.
  tools: {
    read: (file_path) => ({ name: "Read", input: { file_path } }),
    edit: (file_path, old_str, new_str) => ({ name: "Edit", input: { file_path, old_str, new_str } }),
    write: (file_path, content) => ({ name: "Create", input: { file_path, content } }),
    shell: (command) => ({
      name: "Execute",
      input: { command, summary: "Run it", riskLevel: "low", riskLevelReason: "It stays in the repository" },
    }),
  },
  keeps: /^\.factory\/sessions\/.*\.jsonl?$/,
  // Its context describes the machine.
  cut: (_, value) =>
    typeof value === "string" && value.startsWith("<system-reminder>")
      ? "<system-reminder>[cut]</system-reminder>"
      : value,
};
