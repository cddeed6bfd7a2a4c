import {
  bytesUnder,
  fastest,
  filesUnder,
  megabytes,
  ms,
  newStore,
  parseEveryLine,
  realCorpus,
  runCli,
  type Suite,
} from "./measure";

export const indexSuite: Suite = async function* () {
  const corpus = realCorpus();
  const transcripts = filesUnder(corpus.home).filter((file) => file.endsWith(".jsonl"));
  let [store, memory] = ["", 0];
  const index = () => (memory = Math.max(memory, runCli(corpus, (store = newStore()), ["index"])));
  const [time, baseline] = await fastest(2, index, () => transcripts.forEach(parseEveryLine));
  yield {
    work: `cold index of ${transcripts.length} real transcripts`,
    measured: `${ms(time)}, ${(time / baseline).toFixed(2)}× JSON.parse (${ms(baseline)}); the index is ${megabytes(bytesUnder(store))}`,
  };
  yield { work: "its peak memory", measured: megabytes(memory), target: "under 300 MB", holds: memory < 300e6 };
};
