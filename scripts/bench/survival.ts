import { atMostTimes, realCorpus, serviceOn, type Suite } from "./measure";

async function timed(work: () => Promise<unknown>) {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

export const survivalSuite: Suite = async function* () {
  const { home, root } = realCorpus();
  let [indexing, first, second] = [Infinity, Infinity, Infinity];
  for (let round = 0; round < 2; round++) {
    const service = await serviceOn(home);
    indexing = Math.min(indexing, await timed(() => service.refresh()));
    first = Math.min(first, await timed(() => service.survival({}, [root])));
    second = Math.min(second, await timed(() => service.survival({}, [root])));
    await service.close();
  }
  yield atMostTimes("What lasted in the real corpus's repository", first, "indexing it", indexing, 1);
  yield atMostTimes("The same again", second, "the first time", first, 0.5);
};
