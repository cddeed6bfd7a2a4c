import type { ExportSummary } from "../../model/exports";
import { plural } from "../format";

export function maskingNote({ maskedSecrets }: ExportSummary): string {
  if (maskedSecrets === undefined) return "Secrets were not masked.";
  return maskedSecrets === 0 ? "Masking found no secrets." : `${plural(maskedSecrets, "secret")} masked.`;
}
