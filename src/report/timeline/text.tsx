// The long parts of an event.
import type { ComponentChildren } from "preact";
import { useContext, useMemo } from "preact/hooks";
import type { Image } from "../../model/events";
import type { ShownText } from "../../model/timeline/cut";
import { matchesIn } from "../../model/timeline/find";
import type { TextPart } from "../../model/timeline/shown-event";
import { formatCompact } from "../format";
import { terminalText } from "../terminal-text";
import { ActionsContext, FindContext } from "./actions";
import { highlighted, highlightedLines } from "./highlight";
import { markdownHtml, textOfHtml } from "./markdown";

const NUMBERED_LINE = /^ *(\d+)(?:→|\t|\| ?)/;

const Gap = ({ characters }: { characters: number }) => (
  <span class="gap">{formatCompact(characters)} characters left out</span>
);

/** The parts of a text that were kept, with a mark for each gap between them. */
function Parts({ of, draw }: { of: ShownText; draw: (text: string) => ComponentChildren }) {
  return (
    <>
      {draw(of.text)}
      {of.later?.map(({ gap, text }) => (
        <>
          <Gap characters={gap} />
          {draw(text)}
        </>
      ))}
    </>
  );
}

export const Markdown = ({ of }: { of: ShownText }) => <Parts of={of} draw={(text) => <MarkdownPart text={text} />} />;

function MarkdownPart({ text }: { text: string }) {
  const actions = useContext(ActionsContext);
  const wanted = useContext(FindContext);
  const html = useMemo(() => markdownHtml(terminalText(text), actions !== undefined), [text, actions]);
  // A match in a link's address or in the markup itself can be seen only in the text as it was written.
  const hidesMatch = wanted && matchesIn(textOfHtml(html), wanted).length < matchesIn(text, wanted).length;
  if (hidesMatch) return <div class="markdown as-written findable">{terminalText(text)}</div>;
  const follow = ({ target }: MouseEvent) => {
    const { path, line } = (target as Element).closest<HTMLElement>("[data-path]")?.dataset ?? {};
    if (path) actions?.openFile(path, Number(line) || undefined);
  };
  return <div class="markdown findable" onClick={follow} dangerouslySetInnerHTML={{ __html: html }} />;
}

export const Code = ({ text, html }: { text: string; html: string | undefined }) =>
  html === undefined ? (
    <code class="findable">{text}</code>
  ) : (
    <code class="findable" dangerouslySetInnerHTML={{ __html: html }} />
  );

/** What stood around the number is kept out of sight, so that the page has the same text as Find. */
function numberHtml(line: string): string {
  const [prefix = "", number = ""] = NUMBERED_LINE.exec(line) ?? [];
  const [before = "", after = ""] = prefix.split(number);
  return `<span class="number"><span hidden>${before}</span>${number}<span hidden>${after}</span></span>`;
}

/** The line numbers that agents put before a file's lines are kept from the highlighter. */
function codeHtml(text: string, language: string | undefined): string | undefined {
  if (!language || !NUMBERED_LINE.test(text)) return highlighted(text, language);
  const lines = text.split("\n");
  const code = lines.map((line) => line.replace(NUMBERED_LINE, ""));
  return highlightedLines(code, language)
    ?.map((html, i) => numberHtml(lines[i] ?? "") + html)
    .join("\n");
}

function BlockPart({ text, language }: { text: string; language?: string }) {
  const code = useMemo(() => {
    const clean = terminalText(text).trimEnd();
    return { text: clean, html: codeHtml(clean, language) };
  }, [text, language]);
  return <Code {...code} />;
}

export const Block = ({ label, of, language }: { label: string; of: ShownText; language?: string }) => (
  <pre class="block" role="group" aria-label={label} tabIndex={0}>
    <Parts of={of} draw={(text) => <BlockPart text={text} language={language} />} />
  </pre>
);

/** Says that a text was cut, and leads to the rest. */
export function Omission({ eventId, part, of }: { eventId: string; part: TextPart; of: ShownText }) {
  const actions = useContext(ActionsContext);
  if (of.omitted === 0) return null;
  return (
    <p class="footnote">
      {formatCompact(of.omitted)} characters are not shown.{" "}
      {actions && <Link run={() => actions.openText(eventId, part)}>Open all in an editor</Link>}
    </p>
  );
}

export const Link = ({ run, title, children }: { run: () => void; title?: string; children: ComponentChildren }) => (
  <button type="button" class="link" title={title} onClick={run}>
    {children}
  </button>
);

export function FileLink({ path, line, label }: { path: string; line?: number; label: string }) {
  const actions = useContext(ActionsContext);
  if (!actions) return <span>{label}</span>;
  return (
    <Link title={`Open ${path}${line ? `:${line}` : ""}`} run={() => actions.openFile(path, line)}>
      <bdi dir="ltr">{terminalText(label)}</bdi>
    </Link>
  );
}

/** SVG does not count as a picture: it is a document, and may hold scripts. */
const isPicture = ({ mediaType }: Image) => /^image\/(?:png|jpe?g|gif|webp|avif|bmp)$/i.test(mediaType);

export const Images = ({ images = [] }: { images: Image[] | undefined }) =>
  images.length === 0 ? null : (
    <div class="images">
      {images.map((image, i) =>
        isPicture(image) && image.base64 ? (
          <img src={`data:${image.mediaType};base64,${image.base64}`} alt={`Attached picture ${i + 1}`} />
        ) : (
          <p class="footnote">An attachment that cannot be shown</p>
        ),
      )}
    </div>
  );
