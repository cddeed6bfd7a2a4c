import type { Recipe } from "../recipe";

export const recipe: Recipe = {
  agent: "qwen-code",
  package: "@qwen-code/qwen-code",
  node: 22,
  command: "qwen",
  files: ({ model }) => ({
    ".qwen/settings.json": {
      general: { enableAutoUpdate: false },
      privacy: { usageStatisticsEnabled: false },
      security: { auth: { selectedType: "openai" } },
      model: { name: model },
      tools: { approvalMode: "yolo" },
      // The helper that keeps its memory would be handed the story's calls.
      memory: { enableManagedAutoMemory: false },
    },
  }),
  env: ({ url }) => ({ OPENAI_BASE_URL: url, OPENAI_API_KEY: "none" }),
  start: (prompt) => ["--prompt", prompt],
  resume: (given, prompt) => [...given, "--prompt", prompt],
  tools: {
    read: (file_path) => ({ name: "read_file", input: { file_path } }),
    edit: (file_path, old_string, new_string) => ({ name: "edit", input: { file_path, old_string, new_string } }),
    write: (file_path, content) => ({ name: "write_file", input: { file_path, content } }),
    shell: (command) => ({ name: "run_shell_command", input: { command } }),
    subagent: (prompt) => ({
      name: "agent",
      input: { description: "Spout", prompt, subagent_type: "general-purpose", run_in_background: false },
    }),
  },
  keeps: /^\.qwen\/projects\/[^/]+\/(?:chats\/.*\.jsonl$|subagents\/)/,
};
