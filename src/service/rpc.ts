// What passes between a surface and the process that runs SessionService for it.
import type { IndexProgress } from "../model/answers";
import type { ServiceOptions, SessionService } from "./session-service";

type AsyncMethods<T> = {
  [Name in keyof T as T[Name] extends (...args: never[]) => Promise<unknown> ? Name : never]: T[Name];
};

/** Every asynchronous method of SessionService, so a new one needs no code here. */
export type RemoteService = AsyncMethods<SessionService>;

/** The options that are plain data. */
export type RemoteOptions = Omit<ServiceOptions, keyof ServiceEvents>;

export interface ServiceEvents {
  onProgress(progress: IndexProgress): void;
  onChange(): void;
}
