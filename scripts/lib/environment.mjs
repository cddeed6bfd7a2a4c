import { homedir } from "node:os";
import { join } from "node:path";

const SYSTEM_VARIABLE =
  /^(PATH|PATHEXT|SYSTEMROOT|COMSPEC|TEMP|TMP|TMPDIR|LANG|TZ|DISPLAY|WAYLAND_DISPLAY|XAUTHORITY|XDG_RUNTIME_DIR)$/i;

/** An environment in which nothing leads to the user's own transcripts, store or git settings. */
export function isolatedEnvironment(home, store) {
  const system = Object.entries(process.env).filter(([name]) => SYSTEM_VARIABLE.test(name));
  // X11 would otherwise look for its key in the new home.
  const XAUTHORITY = join(homedir(), ".Xauthority");
  return { XAUTHORITY, ...Object.fromEntries(system), HOME: home, USERPROFILE: home, BACKSTORY_HOME: store };
}

export function hasDisplay() {
  if (process.platform === "linux") return Boolean(process.env.DISPLAY || process.env.WAYLAND_DISPLAY);
  return !process.env.SSH_CONNECTION;
}
