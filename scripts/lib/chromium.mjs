import which from "which";

const CANDIDATES = [
  "chromium",
  "chromium-browser",
  "google-chrome",
  "chrome",
  "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
];

/** The browser's path. Throws the reason if there is none. */
export function findChromium() {
  const chosen = process.env.BACKSTORY_CHROMIUM;
  const path = (chosen ? [chosen] : CANDIDATES).map((name) => which.sync(name, { nothrow: true })).find(Boolean);
  if (path) return path;
  throw new Error(
    chosen
      ? `BACKSTORY_CHROMIUM names ${chosen}, which is not a program`
      : "Chromium is not on PATH: install it, or set BACKSTORY_CHROMIUM to a Chromium or Chrome program",
  );
}
