import type { RecoveredVersion } from "../model/recovery/recovered";
import { plural } from "./format";

export const NO_VERSIONS = "The transcripts hold no whole version of this file.";

export const originOf = ({ origin }: RecoveredVersion): string => (origin === "made" ? "written" : "as found");

/** For the writes that gave no version. */
export const unknownWritesNote = (count: number): string =>
  `${plural(count, "edit")} left no text that is known exactly`;
