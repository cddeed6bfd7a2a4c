import { maskSecrets } from "../../src/report/secrets/mask-secrets";
import { HOSTILE_LINES, ORDINARY_TEXTS, SECRET_FORMS, shownOf } from "../../test/support/secret-forms";
import { atMostTimes, fastest, ms, realCorpus, serviceOn, type Suite } from "./measure";

const ROUNDS = 3;

async function timed(work: () => Promise<unknown>): Promise<number> {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

export const secretsSuite: Suite = async function* () {
  const { home } = realCorpus();
  const best = { index: Infinity, archived: Infinity, scan: Infinity, again: Infinity };
  let found = { secrets: 0, events: 0 };
  for (let round = 0; round < ROUNDS; round++) {
    const service = await serviceOn(home);
    best.index = Math.min(best.index, await timed(() => service.refresh()));
    best.scan = Math.min(best.scan, await timed(() => service.secrets()));
    best.again = Math.min(best.again, await timed(() => service.secrets()));
    const { places } = await service.secrets();
    found = { secrets: new Set(places.map(({ secretId }) => secretId)).size, events: places.length };
    await service.close();
    const archiving = await serviceOn(home, { archive: true });
    best.archived = Math.min(best.archived, await timed(() => archiving.refresh()));
    await archiving.close();
  }
  yield atMostTimes("First scan of the corpus", best.scan, "its cold index", best.index, 1);
  yield atMostTimes("The same", best.scan, "a cold index that also fills the archive", best.archived, 1);
  yield { work: "Next scan", measured: `${ms(best.again)}, ${found.secrets} secrets in ${found.events} events` };

  const masked = SECRET_FORMS.filter((form, at) => shownOf(form, at) === undefined).length;
  yield { work: "Forms that are masked", measured: `${masked} of ${SECRET_FORMS.length}` };
  const kept = ORDINARY_TEXTS.filter((text) => maskSecrets(text).count === 0).length;
  yield { work: "Ordinary texts that stay", measured: `${kept} of ${ORDINARY_TEXTS.length}` };

  for (const [name, piece] of Object.entries(HOSTILE_LINES)) {
    const lines = [1e6, 1e7].map((length) => `API_KEY=q7Zx3Lm9Rt2Vb8Kd ${piece.repeat(length / piece.length)}`);
    const [small, large] = await fastest(2, ...lines.map((line) => () => maskSecrets(line)));
    yield atMostTimes(`A 10 MB line of ${name}`, large, "1 MB", small, 20);
  }
};
