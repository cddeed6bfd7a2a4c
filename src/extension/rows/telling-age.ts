import { formatAge, localDay } from "../../report/format";

/** Beyond this, every row would say the same number of months. */
const AGE_TELLS_APART_MS = 30 * 86_400_000;

/** "3d ago", or the day for what is older. */
export const tellingAge = (time: string, now: number): string =>
  now - Date.parse(time) < AGE_TELLS_APART_MS ? formatAge(time, now) : localDay(time);
