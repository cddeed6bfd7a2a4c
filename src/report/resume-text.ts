import { commandLine, type Resumption } from "../model/resumption";

/** The command with its folder: started elsewhere, an agent works on other files or does not find the session. */
export function byHand(plan: Resumption): string {
  const { startIn, cwd } = plan;
  const folder = startIn ?? (cwd === undefined ? "the project's folder" : "that folder, once it is back");
  return `To resume by hand, run "${commandLine(plan)}" in ${folder}.`;
}
