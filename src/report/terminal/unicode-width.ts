// Bundled apart, and loaded through table.ts.
export { default as stringWidth } from "string-width";
