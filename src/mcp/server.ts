import { once } from "node:events";
import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import { StdioServerTransport } from "@modelcontextprotocol/sdk/server/stdio.js";
import { version } from "../../package.json";
import type { Caller } from "./caller";
import { INSTRUCTIONS, TOOLS } from "./tools";

/** Serves the tools on standard input and output, until the input ends and what was asked is answered. */
export async function serve(caller: Caller): Promise<void> {
  const server = new McpServer({ name: "backstory", version }, { instructions: INSTRUCTIONS });
  const calls = new Set<Promise<unknown>>();
  for (const tool of TOOLS) {
    const { title, description, input: inputSchema } = tool;
    const annotations = { readOnlyHint: true, openWorldHint: false };
    // The SDK turns what is thrown into a tool error.
    server.registerTool(tool.name, { title, description, inputSchema, annotations }, async (input) => {
      const call = tool.run(caller, input);
      calls.add(call);
      return { content: [{ type: "text", text: await call.finally(() => calls.delete(call)) }] };
    });
  }
  await server.connect(new StdioServerTransport());
  await once(process.stdin, "end");
  await new Promise(setImmediate);
  await Promise.allSettled(calls);
}
