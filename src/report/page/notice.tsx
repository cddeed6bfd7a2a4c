import type { ComponentChildren } from "preact";

/** Stands in for a page that has nothing to show, and says why. */
export const Notice = ({ title, children }: { title: string; children: ComponentChildren }) => (
  <main>
    <div class="notice" role="status">
      <h1>{title}</h1>
      {children}
    </div>
  </main>
);
