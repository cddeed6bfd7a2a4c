import type { Command } from "commander";
import { SessionService } from "../../service/session-service";
import { serviceOptions } from "../answer";

async function mcp({ all = false }, command: Command): Promise<void> {
  const { serve } = await import("../../mcp/server");
  const service = await SessionService.open(serviceOptions(command));
  const folder = process.cwd();
  try {
    await serve({ service, folder, scope: all ? {} : { workspace: [folder] } });
  } finally {
    await service.close();
  }
}

export function addMcpCommand(program: Command): void {
  program
    .command("mcp")
    .description("let an agent ask about this repository's sessions: serves MCP on standard input and output")
    .option("--all", "let it see every project's sessions")
    .action(mcp);
}
