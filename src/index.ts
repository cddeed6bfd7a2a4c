// The library. Whatever is exported here is promised for good.
export { extractFileAccesses, type FileAccess } from "./model/accesses";
export type { Analytics } from "./model/analytics/analytics";
export { analyze } from "./model/analytics/tally";
export type { SessionEvent, Transcript } from "./model/events";
export type { ParseStats, Session, SessionFilter } from "./model/session";
export { formatAnalytics } from "./report/terminal/analytics";
export { parseTranscript } from "./service/parse-transcript";
export { SessionService } from "./service/session-service";
