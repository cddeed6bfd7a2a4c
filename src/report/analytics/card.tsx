import type { ComponentChildren } from "preact";
import { useChoice } from "../page/choice";

interface BlockProps {
  title: string;
  /** How the figures were worked out. */
  note?: string;
  children: ComponentChildren;
}

/** One of the questions that the page answers. */
export const Question = ({ title, note, children }: BlockProps) => (
  <section class="question" aria-label={title}>
    <header>
      <h2>{title}</h2>
      {note && <p class="muted">{note}</p>}
    </header>
    {children}
  </section>
);

export interface CardProps extends BlockProps {
  controls?: ComponentChildren;
  /** For a card outside the questions. */
  heading?: "h2";
}

export function Card({ title, controls, note, heading, children }: CardProps) {
  const Heading = heading ?? "h3";
  return (
    <section class="card" aria-label={title}>
      <header>
        <Heading>{title}</Heading>
        {controls}
      </header>
      {children}
      {note && <p class="muted">{note}</p>}
    </section>
  );
}

/** A chart that can be switched for a table of the same figures. */
export function ChartCard({ table, controls, children, ...card }: CardProps & { table: ComponentChildren }) {
  const [form, formButtons] = useChoice(`Show ${card.title} as`, ["Chart", "Table"]);
  return (
    <Card {...card} controls={[controls, formButtons]}>
      {form === "Chart" ? children : table}
    </Card>
  );
}

export const Figure = ({ label, figure, detail }: { label: string; figure: string; detail: string }) => (
  <div>
    <dt>{label}</dt>
    <dd class="figure">{figure}</dd>
    <dd class="muted">{detail}</dd>
  </div>
);
