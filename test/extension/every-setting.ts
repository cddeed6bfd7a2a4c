/** A sound value for each setting of the manifest, and none of them its default. */
export const EVERY_SETTING = {
  "backstory.archive": false,
  "backstory.autoFetch": true,
  "backstory.blame.hover": "everyLine",
  "backstory.blame.lineNote": true,
  "backstory.blame.statusBar": false,
  "backstory.excludedProjects": ["~/src/client"],
  "backstory.export.maskSecrets": false,
  "backstory.pathMappings": { "/workspace": "~/src/shop" },
  "backstory.prices": { "my-model": { input: 3, output: 15, cacheRead: 0.3 } },
  "backstory.retentionDays": 3650,
  "backstory.syncFolder": "~/Dropbox/backstory",
  "backstory.transcriptFolders": ["~/kept"],
};
