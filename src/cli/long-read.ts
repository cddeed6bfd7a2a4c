import { setFlagsFromString } from "node:v8";
import type { IndexProgress } from "../model/answers";

const LONG_READ_BYTES = 64 * 1024 * 1024;

/**
 * Records have so many shapes that V8 compiles the readers again and again, on cores that reading needs. With less
 * inlining a cold index takes a tenth less processor time. It waits for the first batch, since Node's own modules load slower
 * once a flag has changed.
 */
export function prepareForLongRead({ doneBytes, totalBytes }: IndexProgress): void {
  if (doneBytes > 0 && totalBytes >= LONG_READ_BYTES) setFlagsFromString("--max-inlined-bytecode-size-cumulative=60");
}
