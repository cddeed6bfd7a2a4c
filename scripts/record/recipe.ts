// What differs between agents. Each has one file in recipes/, which is found by its name.
import fs from "node:fs";
import { createRequire } from "node:module";
import path from "node:path";

/** One recording. `installed` has the agent in its node_modules, and `node` has the Node that it runs on. */
export interface Job {
  name: string;
  version: string;
  scratch: string;
  installed: string;
  node: string;
}

export interface Places {
  home: string;
  /** The repository that the agent works in. */
  app: string;
  /** The node_modules that has the agent's package. */
  modules: string;
}

export interface Setting extends Places {
  /** Where the mock answers as OpenAI's chat completions do. It ends with /v1, and takes any key. */
  url: string;
  model: string;
}

export interface Call {
  name: string;
  input: object;
}

/** The agent's tool for each thing that the story does. Paths are absolute. */
export interface Tools {
  read(file: string): Call;
  edit(file: string, oldText: string, newText: string): Call;
  write(file: string, text: string): Call;
  shell(command: string): Call;
  /** Absent if the agent has no subagents. The call must wait for the subagent to end. */
  subagent?(task: string): Call;
}

export interface Recipe {
  /** Backstory's id of the agent. */
  agent: string;
  /** The maker's package on npm, and the version to install if none is asked for: by default the latest. */
  package: string;
  version?: string;
  /** The oldest major version of Node that it runs on. */
  node?: number;
  /** The name that users type. */
  command: string;
  /** The file that the command runs, below node_modules; by default `.bin/COMMAND`. No install script is run. */
  program?: string;
  /** Files to put in the home folder first, by their paths in it. An object is written as JSON. */
  files?(setting: Setting): Record<string, string | object>;
  env?(setting: Setting): Record<string, string>;
  /** The arguments of commands to run first, such as one that adds the mock as a provider. */
  prepare?(setting: Setting): string[][];
  /** The arguments that make it answer one prompt, ask nothing and exit. */
  start(prompt: string, setting: Setting): string[];
  /**
   * The same for going on with the session: `given` is what Backstory says, and all of it must be used. Without this, the
   * command is run just as Backstory gives it, in a terminal, and the prompt is typed.
   */
  resume?(given: string[], prompt: string, setting: Setting): string[];
  /** It goes on with a session only for a user who has logged in, so the story ends after the first prompt. */
  resumeNeedsAccount?: true;
  tools: Tools;
  /** Matches the paths, below the home folder, of the files that make the fixture. */
  keeps: RegExp;
  /** Matches the tables to empty, besides those of accounts. */
  emptiesTables?: RegExp;
  /** Makes JSON smaller, as a replacer of `JSON.stringify` does. Long texts are cut anyway. */
  cut?(key: string, value: unknown): unknown;
  /** The agent also records the tokens of requests outside the conversation, such as one for a title. */
  countsAsides?: true;
  /** The agent leaves the reasoning out of its output tokens, and records it nowhere else. */
  omitsReasoning?: true;
}

const RECIPES = path.join(__dirname, "recipes");

export const recipeNames = () => fs.readdirSync(RECIPES).map((file) => path.basename(file, ".ts"));

export const recipeNamed = (name: string): Recipe => createRequire(__filename)(path.join(RECIPES, name)).recipe;

/** A fixture's folders are these without the scratch folder before them. */
export const RECORDED_HOME = "/home/dev";
export const RECORDED_APP = `${RECORDED_HOME}/src/app`;

export const placesOf = ({ scratch, installed }: Job): Places => ({
  home: scratch + RECORDED_HOME,
  app: scratch + RECORDED_APP,
  modules: path.join(installed, "node_modules"),
});
