// The bundler copies the whole API for each file that imports "vscode" itself, which slows activation.
export * from "vscode";
