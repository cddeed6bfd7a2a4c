import { plot, type PlotOptions } from "@observablehq/plot";
import { useLayoutEffect, useRef, useState } from "preact/hooks";

/** A plot that is drawn again whenever its room changes. Screen readers pass over it. */
export function Chart({ options }: { options: (width: number) => PlotOptions }) {
  const frame = useRef<HTMLDivElement>(null);
  const [width, setWidth] = useState(0);

  useLayoutEffect(() => {
    const observer = new ResizeObserver(([entry]) => setWidth(Math.floor(entry?.contentRect.width ?? 0)));
    if (frame.current) observer.observe(frame.current);
    return () => observer.disconnect();
  }, []);

  useLayoutEffect(() => {
    if (width === 0) return;
    const drawing = plot({ ...options(width), width });
    // The page's policy forbids the style element that Plot adds; page.css has its rules.
    drawing.querySelector("style")?.remove();
    frame.current?.replaceChildren(drawing);
  }, [options, width]);

  return <div class="chart" aria-hidden="true" ref={frame} />;
}
