import { familyRecipe, PLATFORM } from "../opencode-family";
import type { Recipe } from "../recipe";

export const recipe: Recipe = {
  ...familyRecipe("opencode"),
  package: "@opencode/cli",
  program: `@opencode/cli-${PLATFORM}/bin/opencode`,
  tools: {
    read: (path) => ({ name: "read", input: { path } }),
    edit: (path, oldString, newString) => ({ name: "edit", input: { path, oldString, newString } }),
    write: (path, content) => ({ name: "write", input: { path, content } }),
    shell: (command) => ({ name: "shell", input: { command } }),
    subagent: (prompt) => ({ name: "subagent", input: { agent: "general", description: "Spout", prompt } }),
  },
};
