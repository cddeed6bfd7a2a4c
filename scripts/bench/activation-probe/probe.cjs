// An extension that starts before Backstory, and profiles the host's thread until a while after Backstory has started.
const { renameSync, writeFileSync } = require("node:fs");
const { Session } = require("node:inspector/promises");
const Module = require("node:module");
const { setTimeout } = require("node:timers/promises");
const vscode = require("vscode");

const FOLLOW_MS = 3000;

async function profile(session, backstory, file) {
  while (!backstory.isActive) await setTimeout(50);
  await setTimeout(FOLLOW_MS);
  const { profile } = await session.post("Profiler.stop");
  writeFileSync(`${file}.tmp`, JSON.stringify(profile));
  renameSync(`${file}.tmp`, file);
}

exports.activate = async () => {
  const backstory = vscode.extensions.getExtension("backstory.backstory-sessions");
  // Reading and compiling a file happen under no frame of that file, so they get one that the benchmark knows.
  const { load } = Module.prototype;
  function loadBackstory(module, file) {
    return load.call(module, file);
  }
  Module.prototype.load = function (file) {
    return file.startsWith(backstory.extensionPath) ? loadBackstory(this, file) : load.call(this, file);
  };
  const session = new Session();
  session.connect();
  await session.post("Profiler.enable");
  await session.post("Profiler.start");
  void profile(session, backstory, process.env.ACTIVATION_PROFILE);
};
