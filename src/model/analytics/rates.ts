/** US dollars for a million tokens. */
export interface Rates {
  input?: number;
  cacheRead?: number;
  cacheWrite?: number;
  /** For a cache write that is kept for an hour. */
  cacheWriteHour?: number;
  output?: number;
}
