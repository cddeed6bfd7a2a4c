import Mocha from "mocha";

/** Runs inside the extension host. `loadTests` requires the test files, once mocha's globals exist. */
export async function runMocha(loadTests: () => void) {
  const mocha = new Mocha({ timeout: 60_000, color: false, failZero: true });
  mocha.suite.emit("pre-require", globalThis, "host tests", mocha);
  loadTests();
  const failures = await new Promise<number>((resolve) => mocha.run(resolve));
  if (failures > 0) throw new Error("Extension-host tests failed");
}
