import type { FileChange } from "../../model/changes";
import type { FileTouch } from "../../model/events";
import type { Text } from "./words";

export interface Invocation {
  args: Text[];
  stdin: Text;
  /** Whether the script, or what it printed, shows that this is a folder. */
  isFolder: (path: string) => boolean;
}

/** What a program does if it succeeds. Paths are as it was given them. */
export interface Effect {
  /** Grouped by what succeeds or fails together. */
  touches?: FileTouch[][];
  stdout?: Text;
  /** The program's exit status also tells whether it found something. */
  searches?: boolean;
}

export type Program = (invocation: Invocation) => Effect;

const named = (operands: readonly Text[]) => operands.filter((path): path is string => !!path && path !== "-");

export const reads = (operands: readonly Text[]): FileTouch[][] =>
  named(operands).map((path) => [{ path, operation: "read" }]);

export const writes = (operands: readonly Text[], change: FileChange): FileTouch[][] =>
  named(operands).map((path) => [{ path, operation: "write", change }]);

export const written = (appends: boolean, after: Text): FileChange => ({
  kind: appends ? "append" : "overwrite",
  ...(after !== undefined && { after }),
});

const EXTENSION = /[^/]\.(?!(?:d|git|app|xcodeproj|xcassets|framework|com|org|io)$)[a-z][a-z0-9]{0,9}$/i;
const FILE_NAME =
  /(?:^|\/)(?:[A-Z][a-z]+file|README|LICENSE|CODEOWNERS|\.(?:env|\w+(?:ignore|rc|config)|gitattributes|gitmodules))$/;

/** The disk is never asked, so where a folder would also do, the name must tell. */
export const isFileName = (path: string): boolean => EXTENSION.test(path) || FILE_NAME.test(path);
