import { disk, type Files } from "../../agents/reading/bytes";
import type { Copy } from "../../store/copy";

/** The disk as this copy's store may know it: without the secrets that were redacted. A copy is made from and compared with that. */
export const originalsFor = (copy: Copy): Files => disk.through(copy.redactions.redactor());
