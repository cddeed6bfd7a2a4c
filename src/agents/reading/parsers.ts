import type * as Libraries from "./parser-libraries";

let loaded: typeof Libraries | undefined;

/** They take longer to load than a warm question takes, and most commands read no transcript. */
// eslint-disable-next-line @typescript-eslint/no-require-imports -- readers cannot wait for an import()
export const parsers = (): typeof Libraries => (loaded ??= require("./parser-libraries") as typeof Libraries);
