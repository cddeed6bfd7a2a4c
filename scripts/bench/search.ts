import { atLeastFaster, fastest, realCorpus, ripgrep, serviceOn, type Suite } from "./measure";

/** What the quick pick asks for. */
const LIMIT = 21;
const LEAST_GAIN = 5;
/** From a first keystroke and the commonest words, through words of code, to rare and absent ones. */
const QUERIES = [
  "t",
  "the",
  "test",
  "checkpoint trailer",
  "nil",
  "Errorf",
  "Fatalf",
  "cmd/entire/cli",
  "flaky",
  "zyzzyva",
];

export const searchSuite: Suite = async function* () {
  const { home, root } = realCorpus();
  const service = await serviceOn(home);
  for (const query of QUERIES) {
    const search = () => service.search(query, { workspace: [root], limit: LIMIT });
    const found = await search();
    // Counting reads every file to its end, as any ranking must, and prints next to nothing.
    const [time, baseline] = await fastest(9, search, () => ripgrep("-icF", query, home));
    yield atLeastFaster(
      `search for ${query}, ${found.length} sessions with snippets`,
      time,
      "rg -ic",
      baseline,
      LEAST_GAIN,
    );
  }
  await service.close();
};
