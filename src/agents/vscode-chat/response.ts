import type { Reply, ToolCall } from "../../model/events";
import { baseName } from "../../model/paths";
import { pathOfUri } from "../editors";
import { filled, type Json, list, object, objects, scalar, string } from "../json";
import { identity, type Recorder } from "../recorder";
import { callOf, pairCalls, type Views } from "./calls";
import { EditGroups } from "./edit-groups";
import { modelCallId } from "./tools";

/** Known, and of no use here. */
const BOOKKEEPING = new Set(
  (
    "prepareToolInvocation undoStop codeblockUri mcpServersStarting progressMessage progressTask progressTaskSerialized " +
    "confirmation command treeData extensions elicitation elicitation2 elicitationSerialized questionCarousel hook " +
    "workspaceEdit multiDiffData pullRequest clearToPreviousToolInvocation markdownVuln disabledClaudeHooks info " +
    "autoModeResolution planReview systemNotification mcpServersStartingSlow mcpAuthenticationRequired voiceProgress"
  ).split(" "),
);
const EDITS = new Set<unknown>(["textEditGroup", "notebookEditGroup", "externalEdit"]);
const AROUND_AN_EDIT = new Set<unknown>(["undoStop", "codeblockUri", ...EDITS]);
const FENCE = /^\s*`{3,}\w*\s*$/;

const isCall = (part: Json) => part.kind === "toolInvocationSerialized" && part.toolId !== "vscode_editFile_internal";

/** In old files a part, or the whole response, is a plain string. */
const partsOf = (response: unknown) =>
  [response ?? []].flat().map((part): Json => (typeof part === "string" ? { value: part } : object(part)));

function referenceText({ name, inlineReference: reference }: Json): string {
  const { name: symbol, uri } = object(reference);
  const text = filled(name ?? symbol) ?? baseName(pathOfUri(uri ?? reference) ?? "");
  return text && `\`${text}\``;
}

/** Turns the response to one request into events, in the order shown. */
export class ResponseReader {
  private readonly groups = new EditGroups();
  private text: { kind: Reply["kind"]; pieces: string[] } = { kind: "reply", pieces: [] };
  private position = 0;

  /** `at` is the request's. Its time moves on with each call that the side log has a time for. */
  constructor(
    private readonly at: { id: string; timestamp?: string; model?: string },
    private readonly metadata: Json,
    private readonly sideCalls: ReadonlyMap<string, ToolCall>,
    private readonly out: Recorder,
  ) {}

  read(response: unknown): void {
    const parts = partsOf(response);
    const rounds = objects(this.metadata.toolCallRounds);
    const asked = rounds.flatMap(({ toolCalls }) => objects(toolCalls));
    const pairs = pairCalls(parts.filter(isCall), asked);
    const unshown = new Set(asked);
    for (const call of pairs.values()) unshown.delete(call);
    const order = new Map<Json | undefined, number>(asked.map((call, index) => [call, index]));
    const addUnshown = (before: number) => {
      for (const call of unshown) {
        if ((order.get(call) ?? 0) >= before) break;
        unshown.delete(call);
        this.addCall({ asked: call });
      }
    };
    for (const [index, part] of parts.entries()) {
      if (isCall(part)) {
        addUnshown(order.get(pairs.get(part)) ?? 0);
        this.addCall({ part, asked: pairs.get(part) });
      } else if (EDITS.has(part.kind)) {
        const path = pathOfUri(part.uri);
        if (!path || this.groups.add(path, part)) continue;
        addUnshown(Infinity);
        if (!this.groups.add(path, part)) this.addBareEdit(path, part);
      } else this.readText(part, [parts[index - 1], parts[index + 1]]);
    }
    addUnshown(Infinity);
    if (parts.length === 0) this.say("reply", rounds.flatMap((round) => filled(round.response) ?? []).join("\n\n"));
    this.flush();
  }

  private readText(part: Json, neighbours: (Json | undefined)[]): void {
    const { kind, value, content } = part;
    if (kind === undefined || kind === "markdownContent") {
      const text = string(value ?? object(content).value) ?? "";
      // The editor shows an edit inside an empty code block.
      if (!FENCE.test(text) || !neighbours.some((other) => AROUND_AN_EDIT.has(other?.kind))) this.say("reply", text);
    } else if (kind === "inlineReference") this.say("reply", referenceText(part));
    else if (kind === "thinking") this.say("thinking", string(value) ?? list(value).map(string).join(""));
    else if (kind === "warning") {
      const text = filled(object(content).value);
      if (text) this.out.add({ kind: "error", id: this.nextId(), timestamp: this.at.timestamp, text });
    } else if (kind !== "toolInvocationSerialized" && !BOOKKEEPING.has(kind as string)) this.out.unknownType(kind);
  }

  private addCall(views: Views): void {
    this.flush();
    const { at, out } = this;
    const callId = modelCallId(filled(views.asked?.id ?? views.part?.toolCallId) ?? "");
    const side = this.sideCalls.get(callId);
    at.timestamp = out.time(side?.timestamp) ?? at.timestamp;
    const id = identity(callId, this.nextId());
    const subagent = filled(views.part?.subAgentInvocationId);
    const results = object(this.metadata.toolCallResults);
    const call = callOf(views, { at: { ...at, id, subagent }, cwd: out.meta.cwd, results, side });
    out.attempt(() => {
      out.add(call);
      this.groups.noteCall(call);
    });
  }

  /** In Edit mode, and in chats from before there were tools, a group is all that is recorded of an edit. */
  private addBareEdit(path: string, group: Json): void {
    this.flush();
    const call: ToolCall = {
      kind: "tool",
      ...this.at,
      id: this.nextId(),
      name: String(scalar(group.kind)),
      toolKind: "edit",
      target: path,
      input: { filePath: path },
      outcome: "unknown",
      files: [{ path, operation: "write", change: { kind: group.editKind === "delete" ? "delete" : "update" } }],
    };
    this.out.add(call);
    this.groups.noteCall(call);
    this.groups.add(path, group);
  }

  private say(kind: Reply["kind"], piece: string): void {
    if (piece === "") return;
    if (kind !== this.text.kind) this.flush();
    this.text.kind = kind;
    this.text.pieces.push(piece);
  }

  private flush(): void {
    const text = this.text.pieces.splice(0).join("").trim();
    if (text) this.out.add({ kind: this.text.kind, ...this.at, id: this.nextId(), text });
  }

  private nextId(): string {
    return `${this.at.id}#${String(this.position++)}`;
  }
}
