import { stylesheet } from "../core/router.js";

const SHARED = { game: ["takeover", "hearing", "players", "track", "rules"] };

/** Loads what every view of a game needs, then these stylesheets, by folder. */
export function gameStyles(folders) {
  const paths = Object.entries({ ...SHARED, ...folders }).flatMap(([folder, names]) =>
    names.map((name) => `../${folder}/${name}.css`),
  );
  return Promise.all(paths.map((path) => stylesheet(path, import.meta.url)));
}
