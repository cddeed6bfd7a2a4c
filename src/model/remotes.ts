const URL_FORM = /^[a-z][a-z\d+.-]*:\/\/(?:[^/]*@)?([^/:]+)(?::\d*)?\/(.+)$/i;
const SCP_FORM = /^(?:[^/@]+@)?([^/:\\]{2,}):(?!\/\/)(.+)$/;

/** Host and path segments, without credentials, port or ".git". A remote that is a local folder has none. */
function parseRemote(remote: string): { host: string; segments: string[] } | undefined {
  const text = remote.trim();
  const [, host, path] = URL_FORM.exec(text) ?? SCP_FORM.exec(text) ?? [];
  if (!host || !path) return undefined;
  const segments = path
    .replace(/[?#].*$/, "")
    .replace(/(?:\.git)?\/*$/i, "")
    .split("/")
    .filter((segment) => segment !== "" && segment !== "_git"); // Azure DevOps has "_git" in its https form only
  return segments.length > 0 ? { host, segments } : undefined;
}

/** "owner/name" of a remote's address, in its own letter case. */
export const repositoryName = (remote: string): string | undefined => parseRemote(remote)?.segments.slice(-2).join("/");

/** Equal for the ssh, https and scp spellings of one remote. It never holds credentials. */
export function remoteKey(remote: string): string | undefined {
  const parsed = parseRemote(remote);
  if (!parsed) return undefined;
  const host = parsed.host.toLowerCase().replace(/^(?:www|ssh|altssh)\./, "");
  const segments = host === "dev.azure.com" && parsed.segments[0] === "v3" ? parsed.segments.slice(1) : parsed.segments;
  return [host, ...segments].join("/").toLowerCase();
}

/** A remote's address as it may be stored and shown. */
export const withoutCredentials = (remote: string): string => remote.trim().replace(/(?<=:\/\/)[^/]*@|[?#].*$/g, "");
