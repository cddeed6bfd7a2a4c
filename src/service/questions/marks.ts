import { UserError } from "../../model/errors";
import { tidyName, whyNoName } from "../../model/names";
import type { Session } from "../../model/session";
import type { Engine } from "../engine";

async function mark(engine: Engine, id: string, change: (wholeId: string) => void): Promise<Session> {
  const wholeId = await engine.answer(({ catalog }) => catalog.require(id).session.id, { about: { sessionId: id } });
  change(wholeId);
  engine.changed();
  return engine.answer(({ catalog }) => catalog.require(wholeId).session, { about: { sessionId: id } });
}

export async function rename(engine: Engine, id: string, name: string): Promise<Session> {
  const refusal = whyNoName(name);
  if (refusal) throw new UserError(refusal);
  return mark(engine, id, (wholeId) => engine.marks.names.set(wholeId, tidyName(name) || undefined));
}

export const pin = (engine: Engine, id: string, pinned: boolean): Promise<Session> =>
  mark(engine, id, (wholeId) => engine.marks.pins.set(wholeId, pinned || undefined));
