import { randomBytes } from "node:crypto";

interface PageResources {
  title: string;
  script: string;
  styleSheet: string;
  /** The origin from which the webview serves the extension's files. */
  cspSource: string;
}

const escaped = (text: string) => text.replace(/[&<>"]/g, (character) => `&#${character.charCodeAt(0)};`);

/** An empty page that may run its one script, and load nothing but the extension's styles and fonts, and inline pictures. */
export function pageHtml({ title, script, styleSheet, cspSource }: PageResources): string {
  const nonce = randomBytes(16).toString("hex");
  const policy = [
    "default-src 'none'",
    `script-src 'nonce-${nonce}'`,
    `style-src ${cspSource}`,
    `font-src ${cspSource}`,
    "img-src data:",
    "base-uri 'none'",
    "form-action 'none'",
  ].join("; ");
  return `<!doctype html>
<html lang="en">
  <head>
    <meta charset="utf-8">
    <meta http-equiv="Content-Security-Policy" content="${escaped(policy)}">
    <meta name="viewport" content="width=device-width, initial-scale=1">
    <title>${escaped(title)}</title>
    <link rel="stylesheet" href="${escaped(styleSheet)}">
    <script defer nonce="${nonce}" src="${escaped(script)}"></script>
  </head>
  <body></body>
</html>`;
}
