// The library. Whatever is exported here is promised for good.
export { extractFileAccesses, type FileAccess } from "./model/accesses";
export type { Analytics } from "./model/analytics";
export type { SessionEvent, Transcript } from "./model/events";
export type { ParseStats, Session, SessionFilter } from "./model/session";
export { analyze } from "./model/tally";
export { formatAnalytics } from "./report/analytics-text";
export { parseTranscript } from "./service/parse-transcript";
export { SessionService } from "./service/session-service";
