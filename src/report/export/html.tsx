import type { Transcript } from "../../model/events";
import type { ExportSummary } from "../../model/exports";

export function htmlExport(_transcript: Transcript, _summary: ExportSummary): string {
  throw new Error("HTML is not available.");
}
