import type { Recipe } from "../recipe";

const PACKAGE = "@earendil-works/pi-coding-agent";

export const recipe: Recipe = {
  agent: "pi",
  package: PACKAGE,
  node: 22,
  command: "pi",
  files: ({ url, model, modules }) => ({
    ".pi/agent/models.json": {
      providers: { mock: { baseUrl: url, api: "openai-completions", apiKey: "none", models: [{ id: model }] } },
    },
    ".pi/agent/settings.json": {
      defaultProvider: "mock",
      defaultModel: model,
      // Pi has no subagents of its own. This extension comes with it.
      extensions: [`${modules}/${PACKAGE}/examples/extensions/subagent/index.ts`],
    },
    ".pi/agent/agents/worker.md": "---\nname: worker\ndescription: Does one task\n---\n\nDo the task.\n",
  }),
  env: () => ({ PI_OFFLINE: "1" }),
  start: (prompt) => ["--print", prompt],
  tools: {
    read: (path) => ({ name: "read", input: { path } }),
    edit: (path, oldText, newText) => ({ name: "edit", input: { path, edits: [{ oldText, newText }] } }),
    write: (path, content) => ({ name: "write", input: { path, content } }),
    shell: (command) => ({ name: "bash", input: { command } }),
    subagent: (task) => ({ name: "subagent", input: { agent: "worker", task } }),
  },
  keeps: /^\.pi\/agent\/sessions\//,
  cut: (key, value) => (key === "toolsAdded" ? [] : key === "sections" ? {} : value),
};
