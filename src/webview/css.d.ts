// esbuild gathers the style sheets that an entry point imports into one file beside its script.
declare module "*.css";
