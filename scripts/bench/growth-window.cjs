// Stands in for an editor's service, with no loader that would add to its memory: after each change it asks what the
// Sessions view asks, and reports the answer.
const { SessionService } = require("../../dist/index.js");

async function main() {
  const workspace = process.argv.slice(2);
  let isReady = false;
  const report = async () => {
    const sessions = await service.listSessions({ workspace });
    const promptCounts = Object.fromEntries(sessions.map(({ id, promptCount }) => [id, promptCount]));
    process.send({ promptCounts, peakBytes: process.resourceUsage().maxRSS * 1024 });
  };
  const onChange = () => isReady && setImmediate(report);
  const service = await SessionService.open({ workspace, background: true, watch: true, onChange });
  await service.refresh();
  isReady = true;
  await report();
}

// A listener keeps the channel, and so the process, alive.
process.on("disconnect", () => process.exit());
void main();
