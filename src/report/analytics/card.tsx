import type { ComponentChildren } from "preact";
import { useChoice } from "../page/choice";

interface CardProps {
  title: string;
  controls?: ComponentChildren;
  /** How the figures were worked out. */
  note?: string;
  children: ComponentChildren;
}

export const Card = ({ title, controls, note, children }: CardProps) => (
  <section class="card" aria-label={title}>
    <header>
      <h2>{title}</h2>
      {controls}
    </header>
    {children}
    {note && <p class="muted">{note}</p>}
  </section>
);

interface ChartCardProps extends CardProps {
  table: ComponentChildren;
}

/** A chart that can be switched for a table of the same figures. `controls` belong to the chart. */
export function ChartCard({ table, controls, children, ...card }: ChartCardProps) {
  const [form, formButtons] = useChoice(`Show ${card.title} as`, ["Chart", "Table"]);
  return (
    <Card {...card} controls={[form === "Chart" && controls, formButtons]}>
      {form === "Chart" ? children : table}
    </Card>
  );
}
