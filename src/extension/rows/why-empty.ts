import { type Absence, absenceOf } from "../../model/absence";
import type { SessionFilter } from "../../model/session";
import type { RemoteService } from "../../service/process/rpc";
import type { App } from "../app";

/** Why no session passes a filter, as the name of a welcome text. Undefined if some do. */
export async function whyEmpty(
  { indexState }: App,
  service: RemoteService,
  filter: SessionFilter,
): Promise<Absence | "reading" | "failed" | undefined> {
  return indexState.kind === "ready" ? absenceOf(await service.countSessions(filter)) : indexState.kind;
}
