import type * as Libraries from "./parser-libraries";

let loaded: typeof Libraries | undefined;

/** Loads the parsers on first use: that takes longer than a warm question, and most commands read no transcript. */
// eslint-disable-next-line @typescript-eslint/no-require-imports -- readers cannot wait for an import()
export const parsers = (): typeof Libraries => (loaded ??= require("./parser-libraries") as typeof Libraries);
