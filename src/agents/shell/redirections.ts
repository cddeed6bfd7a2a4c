import type { Redirection } from "unbash";
import type { FileTouch } from "../../model/events";
import { reads, writes, written } from "./effect";
import { hereText, literal, type Text } from "./words";

export interface Streams {
  stdin: Text;
  /** Standard output no longer goes down the pipe. */
  diverted: boolean;
  /** Error messages no longer reach the transcript. */
  silenced: boolean;
  /** The files opened, given what the command prints. */
  touches(stdout: Text): FileTouch[][];
}

export function streamsOf(redirections: readonly Redirection[], piped: Text): Streams {
  const opened: { path: Text; operator: string }[] = [];
  let stdin = piped;
  let diverted = false;
  let silenced = false;
  let receiver = -1;
  for (const redirection of redirections) {
    const { operator, descriptor } = redirection;
    const usual = operator.startsWith("<") ? 0 : 1;
    const stream = descriptor?.type === "FileDescriptorVariable" ? -1 : (descriptor?.value ?? usual);
    if (redirection.type === "HereDoc") {
      if (stream === 0) stdin = hereText(redirection);
      continue;
    }
    const target = literal(redirection.target);
    if (stream === 0) stdin = operator === "<<<" && target !== undefined ? `${target}\n` : undefined;
    if (operator === "<") opened.push({ path: target, operator });
    if (usual === 0) continue;
    const duplicates = operator === ">&" && /^\d*-?$/.test(target ?? "");
    if (stream === 2) silenced = !(duplicates && target === "1") || diverted;
    else if (operator.includes("&") && !duplicates) silenced = true;
    if (stream === 1) {
      diverted = true;
      receiver = duplicates ? -1 : opened.length;
    }
    if (!duplicates) opened.push({ path: target, operator });
  }
  const touches = (stdout: Text) =>
    opened.flatMap(({ path, operator }, at) =>
      operator === "<"
        ? reads([path])
        : writes([path], written(operator.endsWith(">>"), at === receiver ? stdout : undefined)),
    );
  return { stdin, diverted, silenced, touches };
}
