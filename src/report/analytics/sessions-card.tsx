import type { Session } from "../../model/session";
import { formatCount, formatDate, formatDuration } from "../format";
import { DataTable, type DataColumn } from "../page/data-table";
import { Card } from "./card";

const TITLE = "Busiest sessions";

export function SessionsCard({ sessions, show }: { sessions: readonly Session[]; show: (id: string) => void }) {
  const link = ({ id, title }: Session) => (
    <button type="button" class="link" onClick={() => show(id)}>
      {title}
    </button>
  );
  const columns: DataColumn<Session>[] = [
    { heading: "Session", cell: link },
    { heading: "Started", cell: ({ startTime }) => formatDate(startTime) },
    {
      heading: "Duration",
      cell: ({ durationMs }) => (durationMs === undefined ? undefined : formatDuration(durationMs)),
      align: "right",
    },
    { heading: "Prompts", cell: ({ promptCount }) => formatCount(promptCount), align: "right" },
    { heading: "Tool calls", cell: ({ toolCalls }) => formatCount(toolCalls), align: "right" },
  ];
  return (
    <Card title={TITLE}>
      <DataTable label={TITLE} rows={sessions} columns={columns} />
    </Card>
  );
}
