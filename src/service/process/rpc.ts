// What passes between a surface and the process that runs SessionService for it.
import type { IndexProgress } from "../../model/answers";
import type { Change } from "../../model/change";
import type { ServiceOptions, SessionService } from "../session-service";

type AsyncMethods<T> = {
  [Name in keyof T as T[Name] extends (...args: never[]) => Promise<unknown> ? Name : never]: T[Name];
};

/** Every asynchronous method of SessionService, so a new one needs no code here. */
export type RemoteService = AsyncMethods<SessionService>;

/** The options that are plain data. */
export type RemoteOptions = Omit<ServiceOptions, keyof ServiceEvents>;

export interface ServiceEvents {
  onProgress(progress: IndexProgress): void;
  onChange(change: Change): void;
}

/** How long a host may take to close its store before it is killed. */
export const GRACE_MS = 5000;

export type Method = keyof RemoteService;
export type Call = (method: Method, args: unknown[]) => Promise<unknown>;

/** An error loses its class between processes, so a UserError travels as its message. */
export type Answer = { value: unknown } | { userError: string };

export interface Host {
  open(options: RemoteOptions): Promise<Answer>;
  call(method: Method, args: unknown[]): Promise<Answer>;
}

/** An object with the service's methods, each of which goes through `call`. */
export function serviceThrough(call: Call): RemoteService {
  return new Proxy({} as RemoteService, {
    get(target, name): unknown {
      // `await` and JSON.stringify look for these two, and must not find them.
      if (typeof name === "symbol" || name in target || name === "then" || name === "toJSON") {
        return Reflect.get(target, name);
      }
      return (...args: unknown[]) => call(name as Method, args);
    },
  });
}
