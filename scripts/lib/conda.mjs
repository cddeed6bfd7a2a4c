import which from "which";
import { run } from "./run.mjs";

/** Installs a program in the folder `prefix`. Throws the reason if it cannot. */
export function installFromCondaForge(name, version, prefix) {
  const installer = ["micromamba", "mamba", "conda"].find((one) => which.sync(one, { nothrow: true }));
  if (!installer) throw new Error(`${name} comes from conda-forge, and micromamba, mamba or conda is not on PATH`);
  console.error(`Installing ${name} ${version} in ${prefix}`);
  run(installer, ["create", "-qy", "-p", prefix, "--override-channels", "-c", "conda-forge", `${name}=${version}`]);
}
