import { Standing } from "../model/ownership";

/** The SQL condition for events that count for their session: neither inherited nor duplicates. */
export const IS_OWN = `standing = ${String(Standing.own)}`;
