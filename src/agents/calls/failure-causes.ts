// How agents and developers' tools word what went wrong. The first cause that fits wins, so the specific come first.
// A pattern is tried on each line of the output, and the line that fits is kept as the example.

export type Cause = readonly [cause: string, wording: RegExp];

const MISSING: Cause = [
  "No such file or folder",
  /no such file|(?:file|path|directory) (?:does not exist|not found)|cannot find (?:the )?(?:path|file)|ENOENT/i,
];
const DENIED: Cause = [
  "Permission denied",
  /permission denied|not permitted|tool use was denied|access is denied|EACCES|EPERM/i,
];
const NETWORK: Cause = [
  "Network or server error",
  /\b(?:HTTP|status code) [45]\d\d|ECONN|ENOTFOUND|could not resolve host|connection (?:refused|reset)|\bGraphQL: /i,
];
const TIMEOUT: Cause = ["Timed out", /timed out|deadline exceeded|ETIMEDOUT/i];

export const TOOL_CAUSES: readonly Cause[] = [
  ["File was not read first", /has not been read|must read (?:the )?file/i],
  ["File changed since it was read", /modified since/i],
  [
    "Text to replace is not unique",
    /found (?:[1-9]\d*|multiple) (?:matches|occurrences)|multiple (?:matches|occurrences|locations)|but found [1-9]/i,
  ],
  [
    "Text to replace not found",
    /(?:to replace|target content|old_str\w*) (?:was )?not found|\b0 occurrences|found 0\b|(?:could not|failed to) find (?:the string|an exact match|oldString|expected|context|match|the exact text|edits\[)|oldString not found|no match found|does not match anything/i,
  ],
  ["Edit changes nothing", /no changes (?:to (?:make|apply)|made to)/i],
  ["File too large", /exceeds (?:the )?maximum|too large|size exceeds/i],
  ["A folder, not a file", /EISDIR|is a directory/i],
  ["Tool could not start", /posix_spawn|spawn \S+ ENOENT/],
  ["Unknown tool, skill or agent", /unknown (?:skill|tool)|agent type \S+ not found|no such tool|tool \S+ not found/i],
  ["Invalid input", /validation ?error|invalid (?:argument|param|input)|regex parse error|^params\S* must /i],
  MISSING,
  DENIED,
  TIMEOUT,
  NETWORK,
];

export const COMMAND_CAUSES: readonly Cause[] = [
  ["Merge conflict", /^CONFLICT \(|unmerged (?:files|paths)|could not apply [\da-f]{7}/],
  ["Tests failed", /--- FAIL: |^FAILED \S|\b[1-9]\d* (?:failing|(?:tests? )?failed)\b|^not ok \d|AssertionError/],
  ["Code does not compile", /\(typecheck\)$/],
  [
    "Lint or format errors",
    /\.\w+:\d+(?::\d+)?: .* \([a-z][a-z\d]+\)$|\d+ problems? \(\d+ error|code style issues|not (?:properly )?formatted|would reformat|\bSC\d{4}\b/i,
  ],
  [
    "Code does not compile",
    /\.go:\d+:\d+: |error (?:TS|CS)\d+|^error\[E\d+\]|\.\w+:\d+(?::\d+)?: (?:fatal )?error: |\[build failed\]|import cycle not allowed/,
  ],
  ["Tests failed", /^(?:\[\S+\] )?FAIL\s(?!.*\[setup failed\])/],
  [
    "Command not found",
    /command not found|: not found$|is not recognized as|executable file not found|no task \S+ found|missing script/i,
  ],
  [
    "Missing dependency",
    /cannot find (?:module|package)|no module named|no required module|go mod tidy|missing go\.sum/i,
  ],
  [
    "Wrong arguments",
    /(?:unknown|unrecognized|invalid|illegal) (?:flag|option|argument|command|json field)|flag provided but not|^usage: /i,
  ],
  ["Syntax error", /syntax ?error|parse error|failed to parse|unexpected EOF|bad substitution/i],
  ["CI checks failed", /^[^\t]+\tfail\t/],
  ["Push rejected", /failed to push|\[(?:remote )?rejected\]/],
  ["Uncommitted changes in the way", /would be overwritten|(?:unstaged|uncommitted) changes/],
  [
    "Unknown revision or path",
    /unknown revision|bad (?:revision|object)|(?:not a valid|invalid) object|did not match any|couldn't find remote ref|^fatal: path /i,
  ],
  ["Program crashed", /^panic: |^Traceback \(|segmentation fault/i],
  MISSING,
  ["No such file or folder", /no matches found: /],
  DENIED,
  NETWORK,
  TIMEOUT,
];
