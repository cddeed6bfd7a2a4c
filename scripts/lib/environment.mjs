const SYSTEM_VARIABLE =
  /^(PATH|PATHEXT|SYSTEMROOT|COMSPEC|TEMP|TMP|TMPDIR|LANG|TZ|DISPLAY|WAYLAND_DISPLAY|XAUTHORITY|XDG_RUNTIME_DIR)$/i;

/** An environment in which nothing leads to the user's own transcripts, store or git settings. */
export function isolatedEnvironment(home, store) {
  const system = Object.entries(process.env).filter(([name]) => SYSTEM_VARIABLE.test(name));
  return { ...Object.fromEntries(system), HOME: home, USERPROFILE: home, BACKSTORY_HOME: store };
}

export function hasDisplay(env = process.env, platform = process.platform) {
  if (platform === "linux") return Boolean(env.DISPLAY || env.WAYLAND_DISPLAY);
  return !env.SSH_CONNECTION;
}
