import { createHash } from "node:crypto";
import { renderToString } from "preact-render-to-string";
import type { Transcript } from "../../model/events";
import type { ExportSummary } from "../../model/exports";
import { gitWorkOf } from "../commit-wording";
import pageStyles from "../page/page.css" with { type: "text" };
import { terminalLine, withoutControls } from "../terminal-text";
import { StaticTimeline } from "../timeline/static-timeline";
import contentStyles from "../timeline/content.css" with { type: "text" };
import timelineStyles from "../timeline/timeline.css" with { type: "text" };
import exportStyles from "./export.css" with { type: "text" };
import { sessionFields } from "./outline";
import { maskingNote } from "./wording";

const STYLES = withoutControls([pageStyles, timelineStyles, contentStyles, exportStyles].join("\n"));
/** Should some markup ever get through, it can neither run, nor restyle the page, nor fetch anything. */
const POLICY = [
  "default-src 'none'",
  `style-src 'sha256-${createHash("sha256").update(STYLES).digest("base64")}'`,
  "img-src data:",
  "base-uri 'none'",
  "form-action 'none'",
].join("; ");

function Page({ transcript: { session, events }, summary }: { transcript: Transcript; summary: ExportSummary }) {
  const title = terminalLine(session.title);
  return (
    <html lang="en">
      <head>
        <meta charset="utf-8" />
        <meta http-equiv="Content-Security-Policy" content={POLICY} />
        <meta http-equiv="x-dns-prefetch-control" content="off" />
        <meta name="viewport" content="width=device-width, initial-scale=1" />
        <title>{title}</title>
        <link rel="icon" href="data:," />
        <style dangerouslySetInnerHTML={{ __html: STYLES }} />
      </head>
      <body>
        <main>
          <header>
            <h1>{title}</h1>
            <dl>
              {sessionFields(session).map(([label, value]) => (
                <div>
                  <dt>{label}</dt>
                  <dd>{value}</dd>
                </div>
              ))}
              {gitWorkOf(session).map(([name, items]) => (
                <div class="listed">
                  <dt>{name}</dt>
                  {items.map(({ text, url }) => (
                    <dd>
                      {url ? (
                        <a href={url} rel="noreferrer">
                          {text}
                        </a>
                      ) : (
                        text
                      )}
                    </dd>
                  ))}
                </div>
              ))}
            </dl>
            <p class="footnote">Exported by Backstory. {maskingNote(summary)}</p>
          </header>
          <h2 class="unseen">Timeline</h2>
          <StaticTimeline events={events} folder={session.cwd} />
          <footer class="footnote">Where a long text is cut, an export as JSON has all of it.</footer>
        </main>
      </body>
    </html>
  );
}

export const htmlExport = (transcript: Transcript, summary: ExportSummary): string =>
  `<!doctype html>\n${withoutControls(renderToString(<Page transcript={transcript} summary={summary} />))}\n`;
