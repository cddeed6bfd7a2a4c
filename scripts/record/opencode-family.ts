// What the recipes of OpenCode 1, OpenCode 2 and Kilo Code share.
import type { Recipe, Tools } from "./recipe";

/** The maker's packages have a launcher that needs an install script, so the program is taken from its own package. */
export const PLATFORM = `${process.platform}-${process.arch}`;

const TURNED_OFF = ["AUTOUPDATE", "MODELS_FETCH", "DEFAULT_PLUGINS", "LSP_DOWNLOAD"];
/** Dollars for a million tokens. With a price, the program records a cost. */
const PRICE = { input: 1, output: 2, cache_read: 0.5 };

const TOOLS_OF_VERSION_1: Tools = {
  read: (filePath) => ({ name: "read", input: { filePath } }),
  edit: (filePath, oldString, newString) => ({ name: "edit", input: { filePath, oldString, newString } }),
  write: (filePath, content) => ({ name: "write", input: { filePath, content } }),
  shell: (command) => ({ name: "bash", input: { command, description: "Run a command" } }),
  subagent: (prompt) => ({ name: "task", input: { subagent_type: "general", description: "Spout", prompt } }),
};

/** An argument with a space in it would be stored in quotes. */
const wordsOf = (prompt: string) => prompt.split(" ");

export const VERSION_1: Pick<Recipe, "tools" | "resume"> = {
  tools: TOOLS_OF_VERSION_1,
  // Its terminal interface is silent for a while as it starts, and drops what is typed then.
  resume: (given, prompt) => ["run", ...given, ...wordsOf(prompt)],
};

export function familyRecipe(command: "opencode" | "kilo"): Omit<Recipe, "package" | "tools"> {
  return {
    agent: command,
    command,
    files: ({ url, model }) => ({
      [`.config/${command}/${command}.json`]: {
        autoupdate: false,
        share: "disabled",
        model: `mock/${model}`,
        permission: { bash: "allow", edit: "allow" },
        provider: {
          mock: {
            npm: "@ai-sdk/openai-compatible",
            options: { baseURL: url, apiKey: "none" },
            models: { [model]: { name: "Mock", cost: PRICE } },
          },
        },
      },
    }),
    env: () => Object.fromEntries(TURNED_OFF.map((what) => [`${command.toUpperCase()}_DISABLE_${what}`, "1"])),
    start: (prompt) => ["run", ...wordsOf(prompt)],
    keeps: new RegExp(`^\\.local/share/${command}/${command}\\.db$`),
    emptiesTables: /^(?:event|instruction|kv$)/,
  };
}
