import type { RecoveredVersion } from "../model/recovery/recovered";
import { plural } from "./format";

export const NO_VERSIONS = "The transcripts hold no whole version of this file.";

export const originOf = ({ origin }: RecoveredVersion): string => (origin === "made" ? "written" : "as found");

/** For the writes that gave no version. */
export const unknownWritesNote = (count: number): string =>
  `The exact text after ${plural(count, "edit")} cannot be known, and is left out.`;
