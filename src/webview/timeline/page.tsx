import { useMemo } from "preact/hooks";
import { findPattern } from "../../model/timeline/find";
import { eventNodes } from "../../model/timeline/outline";
import { Notice } from "../../report/page/notice";
import { type Actions, ActionsContext, FindContext } from "../../report/timeline/actions";
import type { Finder } from "./finder";
import { Header } from "./header";
import { List } from "./list";
import type { Host } from "./messages";
import type { Reading } from "./reading";
import { indexOf } from "./rows";
import { Strip } from "./strip";
import { Toolbar } from "./toolbar";

function sliceInView({ rows, saved }: Reading): number {
  const at = indexOf(rows, saved.scroll?.id) ?? 0;
  return eventNodes(rows.slice(at, at + 2).map(({ node }) => node))[0]?.slice ?? 0;
}

export function TimelinePage({ reading, finder, host }: { reading: Reading; finder: Finder; host: Host }) {
  const { session, outline, failure, rows } = reading;
  const actions = useMemo(
    (): Actions => ({
      toggle: (id) => reading.toggle(id),
      openFile: (path, line) => void host.openFile({ path, line }),
      openText: (eventId, part) => void host.openText({ eventId, part }),
      showEdit: (eventId, path) => void host.showEdit({ eventId, path }),
    }),
    [reading, host],
  );
  const { query } = finder;
  const pattern = useMemo(() => findPattern(query), [query]);
  if (failure !== undefined) {
    return (
      <Notice title="This session could not be shown">
        <p class="muted">{failure}</p>
        <p>
          <button type="button" class="link" onClick={() => void reading.update()}>
            Try Again
          </button>
        </p>
      </Notice>
    );
  }
  if (!session) return <main aria-busy="true" />;

  const pickFile = () => void host.pickFile().then((file) => file && reading.setFilter({ file }));
  return (
    <main class="session">
      <div class="top">
        <Header
          session={session}
          run={(action) => void host.run(action)}
          showCommit={({ id, folder, eventId }) => {
            if (folder) reading.reveal(eventId);
            else void host.showCommit({ commit: id });
          }}
        />
        <Strip overview={outline?.overview} at={sliceInView(reading)} jump={(id) => reading.reveal(id)} />
        <Toolbar reading={reading} finder={finder} pickFile={pickFile} />
      </div>
      <ActionsContext.Provider value={actions}>
        {rows.length > 0 ? (
          <FindContext.Provider value={pattern}>
            <List reading={reading} finder={finder} />
          </FindContext.Provider>
        ) : (
          <p class="notice muted" role="status">
            {outline && "Nothing in this session passes the filter. Choose another above."}
          </p>
        )}
      </ActionsContext.Provider>
    </main>
  );
}
