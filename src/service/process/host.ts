// The process that runs SessionService for an editor window: neither indexing nor a native crash reaches the editor.
import { createBirpc } from "birpc";
import { UserError } from "../../model/errors";
import { SessionService } from "../session-service";
import { type Answer, GRACE_MS, type Host, type Method, type ServiceEvents } from "./rpc";

let service: SessionService | undefined;
/** The calls under way that can be cancelled, by their ids. */
const cancellable = new Map<number, AbortController>();

async function answer(work: () => Promise<unknown>): Promise<Answer> {
  try {
    return { value: await work() };
  } catch (error) {
    if (error instanceof UserError) return { userError: error.message };
    throw error;
  }
}

async function call(method: Method, args: unknown[], callId?: number): Promise<unknown> {
  if (typeof service?.[method] !== "function") throw new TypeError(`SessionService has no method ${method}`);
  const askOf = (asked: SessionService) => (asked[method] as (...args: unknown[]) => Promise<unknown>)(...args);
  if (callId === undefined) return askOf(service);

  const controller = new AbortController();
  cancellable.set(callId, controller);
  try {
    return await askOf(service.withSignal(controller.signal));
  } finally {
    cancellable.delete(callId);
  }
}

const host: Host = {
  open: (options) =>
    answer(async () => {
      service = await SessionService.open({
        ...options,
        onProgress: (progress) => void client.onProgress(progress),
        onChange: (change) => void client.onChange(change),
        onWarning: (warning) => void client.onWarning(warning),
      });
    }),
  call: (method, args, callId) => answer(() => call(method, args, callId)),
  cancel: (callId) => cancellable.get(callId)?.abort(),
};

const client = createBirpc<ServiceEvents, Host>(host, {
  // The callback takes the error of a send to a window that has just closed.
  post: (message: object) => process.send?.(message, () => undefined),
  on: (listener) => process.on("message", listener),
  eventNames: ["onProgress", "onChange", "onWarning"],
});

// The window has closed, crashed or asked for another service.
process.once("disconnect", () => {
  // A window that has gone cannot kill it, and `exit` would wait for a thread that is stuck.
  setTimeout(() => process.kill(process.pid, "SIGKILL"), GRACE_MS);
  void Promise.resolve(service?.close()).finally(() => process.exit());
});
