/** A quick command needs few of these, and the bundler would copy all their members for each file that imports one. */
const LAZY = /^node:(?:child_process|crypto|fs|os|path|readline|timers|url|util|v8|worker_threads|zlib)\b/;

/** Like `require`, but Node's own modules are loaded when a member is first used. */
export function lazily(load: (name: string) => unknown): (name: string) => unknown {
  return (name) => {
    if (!LAZY.test(name)) return load(name);
    let loaded: object | undefined;
    const members: object = new Proxy(
      {},
      {
        get: (_, key): unknown =>
          key === "__esModule" ? undefined : Reflect.get((loaded ??= load(name) as object), key),
      },
    );
    // As a prototype, since that is all that the bundler's wrapper passes on uncopied.
    return Object.create(members) as unknown;
  };
}
