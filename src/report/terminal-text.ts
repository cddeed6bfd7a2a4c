import { withoutEscapes } from "../model/text";

/* eslint-disable no-control-regex -- these patterns exist to find control characters */

/** Controls, and the marks that reorder the rest of a line. */
const CONTROL = /[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]/g;
const LINE_BREAK = /[\t\n\v\f\r\u2028\u2029]+/g;
const LONE_SURROGATE = /[\ud800-\udfff]/gu;

/** Keeps tabs and line feeds. It takes out single characters only, so it is safe on finished markup. */
export const withoutControls = (text: string): string =>
  text.replace(LONE_SURROGATE, "\ufffd").replace(CONTROL, (control) => ("\n\t".includes(control) ? control : ""));

/** As `terminalLine`, but it keeps tabs and line breaks. */
export const terminalText = (text: string): string =>
  withoutControls(withoutEscapes(text).replace(/\r\n?|[\u2028\u2029]/g, "\n"));

/** Untrusted text as one line that a terminal only shows, and that encodes as valid UTF-8. */
export const terminalLine = (text: string): string =>
  withoutEscapes(text.replace(LONE_SURROGATE, "\ufffd")).replace(LINE_BREAK, " ").replace(CONTROL, "");

/** `JSON.stringify` escapes the other controls and lone surrogates, but not these, on which some terminals act. */
export const terminalJson = (value: unknown, indent: number): string =>
  JSON.stringify(value, undefined, indent).replace(
    /[\x7f-\x9f\u202a-\u202e\u2066-\u2069]/g,
    (c) => `\\u${c.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
