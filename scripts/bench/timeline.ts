import { uuid } from "../../test/support/claude";
import { longSession } from "../../test/support/long-session";
import { scratch } from "../../test/support/scratch";
import { eventNodes } from "../../src/model/timeline/outline";
import { atMostTimes, fastest, ms, serviceOn, type Suite } from "./measure";

const SMALL = "a session of 100 calls";

export const timelineSuite: Suite = async function* () {
  const home = scratch();
  const ids = [25_000, 100].map((calls) => {
    const session = longSession(calls, { id: uuid(`timeline ${calls}`) });
    session.save(home);
    return session.id;
  });
  const service = await serviceOn(home);
  const middles = new Map<string, string[]>();
  for (const id of ids) {
    const events = eventNodes((await service.timelineOutline(id)).nodes).map((node) => node.id);
    middles.set(id, events.slice(events.length / 2, events.length / 2 + 50));
  }
  // An answer crosses to the page as JSON.
  const both = (rounds: number, ask: (id: string) => Promise<unknown>) =>
    fastest(rounds, ...ids.map((id) => async () => JSON.stringify(await ask(id))));

  const works: Record<string, (id: string) => Promise<unknown>> = {
    "First screen of 25,000 calls": (id) => service.timelineOpening(id),
    "The same, at an event in the middle": (id) => service.timelineOpening(id, middles.get(id)[0]),
    "A page of 50 events": (id) => service.timelineEvents(id, middles.get(id), "brief"),
  };
  for (const [work, ask] of Object.entries(works)) {
    const [long, small] = await both(30, ask);
    yield atMostTimes(work, long, SMALL, small, 2);
  }
  const later = {
    "Its outline and overview, which follow the first screen": (id: string) => service.timelineOutline(id),
    "Find in all of its text": (id: string) => service.timelineFind(id, "broke a test"),
  };
  for (const [work, ask] of Object.entries(later)) {
    const [long, small] = await both(3, ask);
    yield { work, measured: `${ms(long)}; ${SMALL} takes ${ms(small)}` };
  }
  await service.close();
};
