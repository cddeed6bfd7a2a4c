import type { Change } from "../../src/model/change";
import { Indexer } from "../../src/service/indexing/indexer";
import { transcriptFolders } from "../../src/service/indexing/scan";
import { IndexStore } from "../../src/store/index-store";
import { scratch } from "./scratch";

/** Call it in a `describe`. It gives a way to open an indexer on a home, which is closed after each test. */
export function useIndexers() {
  const opened: { indexer: Indexer; index: IndexStore }[] = [];
  afterEach(async () => {
    for (const { indexer, index } of opened.splice(0)) {
      await indexer.close();
      index.close();
    }
  });

  return (home: string, { store = scratch(), named = [] as string[] } = {}) => {
    const index = new IndexStore(store);
    const changes: Change[] = [];
    const indexer = new Indexer(index, {
      folders: transcriptFolders({ home, env: {}, platform: "linux" }, named),
      scopedFolders: [],
      workspace: [],
      onChange: (change) => changes.push(change),
      onFound: () => undefined,
      beforeWrite: () => Promise.resolve(),
    });
    opened.push({ indexer, index });
    return { indexer, index, changes };
  };
}
