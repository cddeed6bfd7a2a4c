// A session that went on differently elsewhere is listed a second time, as <id>@<origin>.

export const forkId = (sessionId: string, originName: string): string => `${sessionId}@${originName}`;

/** The session's own id, and the "@<origin>" after it, which is empty for any other id. */
export function splitForkId(id: string): [sessionId: string, suffix: string] {
  const at = id.indexOf("@");
  return at > 0 ? [id.slice(0, at), id.slice(at)] : [id, ""];
}
