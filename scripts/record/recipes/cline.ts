import type { Recipe } from "../recipe";

export const recipe: Recipe = {
  agent: "cline",
  package: "cline",
  command: "cline",
  program: `@cline/cli-linux-${process.arch}/bin/cline`,
  prepare: ({ url, model }) => [
    ["auth", "openai-compatible", "--baseurl", url, "--apikey", "none", "--modelid", model],
  ],
  // Without --act it is not given the tool for subagents.
  start: (prompt) => ["--act", prompt],
  tools: {
    read: (path) => ({ name: "read_files", input: { files: [{ path }] } }),
    edit: (path, old_text, new_text) => ({ name: "editor", input: { path, old_text, new_text } }),
    write: (path, new_text) => ({ name: "editor", input: { path, new_text } }),
    shell: (command) => ({ name: "run_commands", input: { commands: [command] } }),
    subagent: (task) => ({ name: "spawn_agent", input: { systemPrompt: "Do the task.", task } }),
  },
  omitsReasoning: true,
  keeps: /^\.cline\/data\/sessions\/[^/]+\/[^/]+\.json$/,
};
