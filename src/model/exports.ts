/** Each format's name for people, and its files' ending. */
export const EXPORT_FORMATS = {
  html: { label: "HTML", ending: "html" },
  markdown: { label: "Markdown", ending: "md" },
  json: { label: "JSON", ending: "json" },
};

export type ExportFormat = keyof typeof EXPORT_FORMATS;

export interface ExportOptions {
  format: ExportFormat;
  /** True by default. */
  mask?: boolean;
}

export interface ExportSummary {
  /** How many different secrets were masked. Absent if masking was off. */
  maskedSecrets?: number;
}

export interface ExportedText extends ExportSummary {
  text: string;
}

export interface ExportedFile extends ExportSummary {
  path: string;
}
