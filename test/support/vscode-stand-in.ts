// Just enough of the editor's API to activate the built extension in a unit test, with a real service behind it.
import fs from "node:fs";
import Module, { createRequire } from "node:module";
import path from "node:path";
import manifest from "../../package.json";
import { root } from "../../scripts/lib/root.mjs";
import { hostIn } from "./host";
import { put, scratch } from "./scratch";

export interface StandInOptions {
  folder: string;
  /** The service's environment. */
  env: NodeJS.ProcessEnv;
  /** Open in a visible editor. */
  file?: string;
  /** The user's, by their full ids. */
  settings?: Record<string, unknown>;
  isTrusted?: boolean;
  /** Absent, as in some forks, unless it is given. */
  lm?: object;
}

const ignore = () => undefined;

/** An object of the API: each method that is not given does nothing, and returns a disposable. */
const withIdleMethods = <Given extends object>(given: Given): Given =>
  new Proxy(given, {
    get: (target, name) => (name in target || name === "then" ? target[name] : () => ({ dispose: ignore })),
  });

class EventEmitter {
  private readonly listeners = new Set<(value: unknown) => void>();
  event = (listener: (value: unknown) => void) => {
    this.listeners.add(listener);
    return { dispose: () => this.listeners.delete(listener) };
  };
  fire = (value?: unknown) => [...this.listeners].forEach((listener) => listener(value));
  dispose = () => this.listeners.clear();
}

class Uri {
  readonly scheme = "file";
  constructor(readonly fsPath: string) {}
  toString = () => this.fsPath;
  static file = (file: string) => new Uri(file);
  static parse = (file: string) => new Uri(file);
  static joinPath = ({ fsPath }: Uri, ...parts: string[]) => new Uri(path.join(fsPath, ...parts));
}

function Anything() {
  return {};
}

/** A host that also writes the name of each method that it is called for to its standard error. */
function spiedHost(env: NodeJS.ProcessEnv): string {
  const spy = `process.on("message", ({ m, a }) => m === "call" && console.error("asked " + a[0]));`;
  return put(path.join(scratch(), "spy.cjs"), `${spy} require(${JSON.stringify(hostIn(env))});`);
}

function loadExtension(vscode: object) {
  const loader = Module as unknown as { _load: (name: string, ...rest: unknown[]) => unknown };
  const load = loader._load;
  const require = createRequire(__filename);
  for (const file of Object.keys(require.cache)) {
    if (file.startsWith(path.join(root, "dist", "extension"))) Reflect.deleteProperty(require.cache, file);
  }
  loader._load = (name, ...rest) => (name === "vscode" ? vscode : load(name, ...rest));
  try {
    return require(path.join(root, "dist/extension.js"));
  } finally {
    loader._load = load;
  }
}

export function activateWithStandIn({ folder, env, file, settings = {}, isTrusted = true, lm }: StandInOptions) {
  const log = { info: [] as string[], warn: [] as string[], error: [] as string[] };
  const notifications: string[] = [];
  const commands = new Map<string, (...args: unknown[]) => unknown>();
  const trees = new Map<string, { getChildren: () => Promise<{ label: string; description?: string }[]> }>();
  /** For each panel in the order of opening, what its page was sent. */
  const panels: unknown[][] = [];
  const configurationChanged = new EventEmitter();

  const document = file && { uri: Uri.file(file), getText: () => fs.readFileSync(file, "utf8") };
  const editor = document && withIdleMethods({ document, selection: { active: { line: 0 } } });
  const notify = (text: string) => Promise.resolve(void notifications.push(text));
  const newState = () => {
    const values = new Map<string, unknown>();
    return { get: (key: string, fallback: unknown) => values.get(key) ?? fallback, update: values.set.bind(values) };
  };

  const vscode = {
    lm,
    EventEmitter,
    Uri,
    CancellationError: class extends Error {},
    Disposable: { from: (...parts) => ({ dispose: () => parts.forEach((part) => part.dispose()) }) },
    DecorationRangeBehavior: {},
    MarkdownString: Anything,
    RelativePattern: Anything,
    StatusBarAlignment: {},
    ThemeColor: Anything,
    ViewColumn: {},
    commands: withIdleMethods({
      registerCommand: (id: string, run) => commands.set(id, run) && { dispose: ignore },
    }),
    languages: withIdleMethods({}),
    window: withIdleMethods({
      activeTextEditor: editor,
      visibleTextEditors: editor ? [editor] : [],
      tabGroups: withIdleMethods({ activeTabGroup: { activeTab: { input: document } } }),
      showInformationMessage: notify,
      showWarningMessage: notify,
      showErrorMessage: notify,
      createStatusBarItem: () => withIdleMethods({}),
      createOutputChannel: () =>
        withIdleMethods({
          info: (text: string) => log.info.push(text),
          warn: (text: string) => log.warn.push(text),
          error: (text: string, error: unknown) => log.error.push(`${text}: ${String(error)}`),
        }),
      createTreeView(id: string, { treeDataProvider }) {
        trees.set(id, treeDataProvider);
        return withIdleMethods({ visible: true });
      },
      createWebviewPanel() {
        const sent = [];
        panels.push(sent);
        const webview = withIdleMethods({ cspSource: "", postMessage: (message) => sent.push(message) });
        return withIdleMethods({ visible: true, webview });
      },
    }),
    workspace: withIdleMethods({
      isTrusted,
      workspaceFile: undefined,
      workspaceFolders: [{ uri: Uri.file(folder) }],
      textDocuments: document ? [document] : [],
      createFileSystemWatcher: () => withIdleMethods({}),
      onDidChangeConfiguration: configurationChanged.event,
      getConfiguration: (section: string) => ({
        get: (name: string) => settings[`${section}.${name}`],
        inspect: (name: string) => ({ globalValue: settings[`${section}.${name}`] }),
      }),
    }),
  };

  const hostPath = spiedHost(env);
  const context = {
    subscriptions: [] as { dispose(): void }[],
    extension: { packageJSON: manifest },
    extensionUri: Uri.file(root),
    globalStorageUri: Uri.file(path.join(scratch(), "User/globalStorage/backstory")),
    globalState: newState(),
    workspaceState: newState(),
    asAbsolutePath: () => hostPath,
  };
  return {
    service: loadExtension(vscode).activate(context),
    log,
    notifications,
    commands,
    panels,
    rowsOf: (view: string) => trees.get(`backstory.${view}`).getChildren(),
    /** The service's methods that have been called so far. */
    asked: (): string[] => log.warn.join("\n").match(/(?<=^asked )\w+/gm) ?? [],
    changeSetting(id: string, value: unknown) {
      settings[id] = value;
      configurationChanged.fire({ affectsConfiguration: (asked: string) => asked === id });
    },
    close: () => context.subscriptions.forEach((part) => part.dispose()),
  };
}
