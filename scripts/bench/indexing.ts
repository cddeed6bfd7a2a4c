import fs from "node:fs";
import {
  atMostTimes,
  bytesUnder,
  type Corpus,
  fastest,
  filesUnder,
  megabytes,
  newStore,
  nodeStart,
  parseEveryLine,
  realCorpus,
  type Row,
  runCli,
  serviceOn,
  type Suite,
} from "./measure";

export const WITHOUT_ARCHIVE = { BACKSTORY_ARCHIVE: "off" };

export async function coldIndex(corpus: Corpus, rounds: number) {
  const transcripts = filesUnder(corpus.home).filter((file) => file.endsWith(".jsonl"));
  let [store, memory] = ["", 0];
  const index = () => (memory = Math.max(memory, runCli(corpus, (store = newStore()), ["index"], WITHOUT_ARCHIVE)));
  const [time, baseline] = await fastest(rounds, index, () => transcripts.forEach(parseEveryLine));
  const share = bytesUnder(store) / transcripts.reduce((sum, file) => sum + fs.statSync(file).size, 0);
  const size = `${megabytes(bytesUnder(store))}, ${(100 * share).toFixed(1)}% of the transcripts`;
  const rows: Row[] = [
    atMostTimes(`cold index of ${transcripts.length} transcripts`, time, "JSON.parse", baseline, 2),
    { work: "its peak memory", measured: megabytes(memory), target: "under 300 MB", holds: memory < 300e6 },
    { work: "its size", measured: size, target: "at most 12%", holds: share <= 0.12 },
  ];
  return { time, store, rows };
}

/** Each with the most that it may take, in starts of Node. */
export const WARM_QUERIES: [args: string[], most: number][] = [
  [["by-file", "README.md"], 4],
  [["stats", "--all"], 4],
  [["search", "checkpoint trailer"], 5],
];

/** As the editor does it: the list is asked for again whenever the index changes. */
async function firstRows({ home, root }: Corpus): Promise<Row> {
  const start = performance.now();
  let shownAfter = Infinity;
  const list = async () => {
    if ((await service.listSessions({ workspace: [root] })).length > 0)
      shownAfter = Math.min(shownAfter, performance.now() - start);
  };
  const onChange = () => void (shownAfter === Infinity && list());
  const options = { background: true, workspace: [root], onChange };
  const service = await serviceOn(home, options);
  await service.refresh();
  const whole = performance.now() - start;
  await service.close();
  return atMostTimes("first rows of the list, cold", shownAfter, "the cold index", whole, 0.1);
}

export const indexSuite: Suite = async function* () {
  const corpus = realCorpus();
  const { store, rows } = await coldIndex(corpus, 2);
  yield* rows;
  yield await firstRows(corpus);
  for (const [args, most] of WARM_QUERIES) {
    const [time, baseline] = await fastest(5, () => runCli(corpus, store, args, WITHOUT_ARCHIVE), nodeStart);
    yield atMostTimes(`warm ${args.join(" ")}`, time, "Node's start", baseline, most);
  }
};
