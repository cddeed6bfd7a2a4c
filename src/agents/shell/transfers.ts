// cp, mv and rm.
import type { FileTouch } from "../../model/events";
import { baseName, slashed } from "../../model/paths";
import { moveTouches } from "../calls/patch";
import { type Invocation, isFileName, type Program, writes } from "./effect";
import { hasAny, hasOnly, names, splitArguments, valuesOf } from "./options";
import type { Text } from "./words";

const VALUED = names("t target-directory");
/** Any other option may make it ask, skip a file or put it elsewhere. */
const TRANSFER_OPTIONS = names(
  "f force v verbose t target-directory T no-target-directory r R recursive a archive p preserve L P",
);
const REMOVE_OPTIONS = names("f force v verbose r R recursive d dir q quiet");

const ENDS_IN_DOTS = /(?:^|\/)\.\.?\/*$|^\/+$/;
const parentOf = (path: string) => slashed(`${path}/..`);

/** Where `from` ends up, unless that depends on whether `to` is a folder that exists. */
function destination(from: string, to: string, intoFolder: boolean, { isFolder }: Invocation): Text {
  const inside = `${to}/${baseName(from)}`;
  if (intoFolder || ENDS_IN_DOTS.test(to) || isFolder(to)) return inside;
  if (to.endsWith("/")) return from.endsWith("/") ? undefined : inside;
  if (isFileName(to)) return to;
  const isRename = parentOf(from) === parentOf(to) || baseName(from) === baseName(to);
  return isRename && !isFileName(from) ? to : undefined;
}

function transfer(touchesOf: (from: string, to: Text) => FileTouch[]): Program {
  return (invocation) => {
    const given = splitArguments(invocation.args, VALUED);
    if (!hasOnly(given, TRANSFER_OPTIONS)) return {};
    const folders = valuesOf(given, "t", "target-directory");
    const sources = [...given.operands];
    const to = folders.length > 0 ? folders[0] : sources.pop();
    const isExact = hasAny(given, "T", "no-target-directory");
    const intoFolder = folders.length > 0 || sources.length > 1;
    const placed = (from: string) => (isExact || !to ? to : destination(from, to, intoFolder, invocation));
    return { touches: sources.map((from) => (from && !ENDS_IN_DOTS.test(from) ? touchesOf(from, placed(from)) : [])) };
  };
}

export const move = transfer((from, to) => (to ? moveTouches(from, to) : writes([from], { kind: "delete" }).flat()));

export const copy = transfer((from, to) => {
  // BSD copies what is in "folder/", and GNU the folder itself.
  if (from.endsWith("/")) return [];
  const read: FileTouch[] = isFileName(from) ? [{ path: from, operation: "read" }] : [];
  return [...read, ...writes([to], { kind: "copy", from }).flat()];
});

export const remove: Program = ({ args }) => {
  const given = splitArguments(args);
  const paths = given.operands.filter((path) => path && !ENDS_IN_DOTS.test(path));
  return hasOnly(given, REMOVE_OPTIONS) ? { touches: writes(paths, { kind: "delete" }) } : {};
};
