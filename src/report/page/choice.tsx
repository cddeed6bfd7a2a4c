import { createContext } from "preact";
import { useContext } from "preact/hooks";

/** What the user picked, by the label of each choice. Whoever shows the page keeps it. */
export type Picks = Record<string, string>;

export const PicksContext = createContext<{ picks: Picks; pick?: (label: string, option: string) => void }>({
  picks: {},
});

/** Gives the picked option, by default the first, and the row of buttons that changes it. */
export function useChoice<const Option extends string>(label: string, options: readonly [Option, ...Option[]]) {
  const { picks, pick } = useContext(PicksContext);
  const picked = options.find((option) => option === picks[label]) ?? options[0];
  const buttons = (
    <div class="choice" role="group" aria-label={label}>
      {options.map((option) => (
        <button type="button" aria-pressed={option === picked} onClick={() => pick?.(label, option)}>
          {option}
        </button>
      ))}
    </div>
  );
  return [picked, buttons] as const;
}
