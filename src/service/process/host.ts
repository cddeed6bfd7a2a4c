// The process that runs SessionService for an editor window: neither indexing nor a native crash reaches the editor.
import { createBirpc } from "birpc";
import { UserError } from "../../model/errors";
import { SessionService } from "../session-service";
import { type Answer, GRACE_MS, type Host, type ServiceEvents } from "./rpc";

let service: SessionService | undefined;

async function answer(work: () => Promise<unknown>): Promise<Answer> {
  try {
    return { value: await work() };
  } catch (error) {
    if (error instanceof UserError) return { userError: error.message };
    throw error;
  }
}

const host: Host = {
  open: (options) =>
    answer(async () => {
      service = await SessionService.open({
        ...options,
        onProgress: (progress) => void client.onProgress(progress),
        onChange: (change) => void client.onChange(change),
      });
    }),
  call: (method, args) =>
    answer(() => {
      if (typeof service?.[method] !== "function") throw new TypeError(`SessionService has no method ${method}`);
      return (service[method] as (...args: unknown[]) => Promise<unknown>)(...args);
    }),
};

const client = createBirpc<ServiceEvents, Host>(host, {
  // The callback takes the error of a send to a window that has just closed.
  post: (message: object) => process.send?.(message, () => undefined),
  on: (listener) => process.on("message", listener),
  eventNames: ["onProgress", "onChange"],
});

// The window has closed, crashed or asked for another service.
process.once("disconnect", () => {
  // A window that has gone cannot kill it, and `exit` would wait for a thread that is stuck.
  setTimeout(() => process.kill(process.pid, "SIGKILL"), GRACE_MS);
  void Promise.resolve(service?.close()).finally(() => process.exit());
});
