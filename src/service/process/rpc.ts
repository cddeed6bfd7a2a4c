// What passes between a surface and the process that runs SessionService for it.
import type { IndexProgress } from "../../model/answers";
import type { Change } from "../../model/change";
import type { ServiceOptions, SessionService } from "../session-service";

type AsyncMethods<T> = {
  [Name in keyof T as T[Name] extends (...args: never[]) => Promise<unknown> ? Name : never]: T[Name];
};

/** Every asynchronous method of SessionService, so a new one needs no code here. */
export type RemoteService = AsyncMethods<SessionService> & { withSignal(signal: AbortSignal): RemoteService };

/** The options that are plain data. */
export type RemoteOptions = Omit<ServiceOptions, keyof ServiceEvents>;

export interface ServiceEvents {
  onProgress(progress: IndexProgress): void;
  onChange(change: Change): void;
  onWarning(warning: string): void;
}

/** How long a host may take to close its store before it is killed. */
export const GRACE_MS = 5000;

export type Method = keyof AsyncMethods<SessionService>;
export type Call = (method: Method, args: unknown[], signal?: AbortSignal) => Promise<unknown>;

/** An error loses its class between processes, so a UserError travels as its message. */
export type Answer = { value: unknown } | { userError: string };

export interface Host {
  open(options: RemoteOptions): Promise<Answer>;
  /** A signal cannot be sent, so a call that has one bears an id, by which `cancel` aborts it. */
  call(method: Method, args: unknown[], callId?: number): Promise<Answer>;
  cancel(callId: number): void;
}

/** An object with the service's methods, each of which goes through `call`. */
export function serviceThrough(call: Call, signal?: AbortSignal): RemoteService {
  const withSignal = (given: AbortSignal) => serviceThrough(call, given);
  return new Proxy({ withSignal } as RemoteService, {
    get(target, name): unknown {
      // `await` and JSON.stringify look for these two, and must not find them.
      if (typeof name === "symbol" || name in target || name === "then" || name === "toJSON") {
        return Reflect.get(target, name);
      }
      return (...args: unknown[]) => call(name as Method, args, signal);
    },
  });
}
