import { plot, type PlotOptions } from "@observablehq/plot";
import { useLayoutEffect, useRef, useState } from "preact/hooks";

interface ChartProps {
  /** What the chart shows, for those who cannot see it. */
  label: string;
  options: (width: number) => PlotOptions;
}

/** A plot that is drawn again whenever its room changes. */
export function Chart({ label, options }: ChartProps) {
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
    drawing.setAttribute("aria-hidden", "true");
    frame.current?.replaceChildren(drawing);
  }, [options, width]);

  return <div class="chart" role="img" aria-label={label} ref={frame} />;
}
