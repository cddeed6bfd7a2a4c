import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";

const GAP = 6;

/** Shows the `data-tip` of whatever has the pointer or the keyboard. Its first line is a heading. */
export function Tooltip() {
  const box = useRef<HTMLDivElement>(null);
  const [owner, setOwner] = useState<HTMLElement | null>(null);

  useEffect(() => {
    const listening = new AbortController();
    const options = { signal: listening.signal };
    const show = (selector: string) => (event: Event) =>
      setOwner(event.target instanceof Element ? event.target.closest<HTMLElement>(selector) : null);
    const hide = () => setOwner(null);
    document.addEventListener("pointerover", show("[data-tip]"), options);
    document.addEventListener("focusin", show("[data-tip]:focus-visible"), options);
    document.addEventListener("keydown", ({ key }) => key === "Escape" && hide(), options);
    for (const name of ["focusout", "pointerout", "click"]) document.addEventListener(name, hide, options);
    return () => listening.abort();
  }, []);

  useLayoutEffect(() => {
    if (!owner || !box.current) return;
    const { left, top, bottom, width } = owner.getBoundingClientRect();
    const { offsetWidth, offsetHeight, style } = box.current;
    const rightmost = document.documentElement.clientWidth - offsetWidth - GAP;
    style.left = `${Math.max(GAP, Math.min(rightmost, left + (width - offsetWidth) / 2))}px`;
    style.top = `${scrollY + (top > offsetHeight + GAP ? top - offsetHeight - GAP : bottom + GAP)}px`;
  });

  return owner?.isConnected ? (
    <div class="tooltip" aria-hidden="true" ref={box}>
      {owner.dataset.tip}
    </div>
  ) : null;
}
