// Where a classic task ran, and with which model.
import path from "node:path";
import { isAbsolutePath, pathKey } from "../../model/paths";
import { withoutCredentials } from "../../model/remotes";
import type { SourceMeta } from "../../model/source";
import { filled, type Json, list, object, objects, parseJson } from "../json";
import { disk, type Files } from "../reading/bytes";

/** What the first request tells the model of its surroundings. Files that the prompt quotes come before that. */
export function describeWorkspace(request: string, meta: SourceMeta): void {
  const details = request.slice(Math.max(0, request.lastIndexOf("<environment_details>")));
  const folder = /^# Current Work(?:ing|space) Directory \((.+)\) Files/m.exec(details)?.[1];
  const configuration = object(parseJson(/^# Workspace Configuration\n(\{[^]*?\n\})/m.exec(details)?.[1]));
  const workspaces = Object.entries(object(configuration.workspaces));
  meta.cwd = folder && isAbsolutePath(folder) ? folder : workspaces.find(([root]) => isAbsolutePath(root))?.[0];
  const workspace = object(workspaces.find(([root]) => pathKey(root) === pathKey(meta.cwd ?? ""))?.[1]);
  const remotes = list(workspace.associatedRemoteUrls).flatMap((remote) => filled(remote) ?? []);
  const remote = (remotes.find((named) => named.startsWith("origin: ")) ?? remotes[0])?.replace(/^\S+: /, "");
  meta.remote = remote && withoutCredentials(remote);
  meta.commit = filled(workspace.latestGitCommitHash);
}

const taskListOf = (file: string) => path.join(file, "..", "..", "..", "state", "taskHistory.json");
const metadataOf = (file: string) => path.join(file, "..", "task_metadata.json");

/** What the archive needs of them. */
export function taskRecords(file: string) {
  const listed = listedTask(file, path.basename(path.dirname(file)), disk);
  return [metadataOf(file), { path: taskListOf(file), excerpt: listed.id ? JSON.stringify([listed]) : "" }];
}

/** The list of all tasks changes with every request of any, so it is no side file, and is read only at need. */
export function listedTask(file: string, id: string, files: Files): Json {
  const tasks = objects(files.sideJson(taskListOf(file)));
  return tasks.find((task) => task.id === id) ?? {};
}

/** Each change of model, with its time, for versions whose rows name none. */
export const modelChanges = (file: string, files: Files): Json[] =>
  objects(object(files.sideJson(metadataOf(file))).model_usage);
