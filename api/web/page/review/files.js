// The photos among what was dropped or chosen, each with the sub-folders that lead to it.

import { refresh, review } from "./draft.js";

const PHOTO = /\.(jpe?g?|jfif|png|hei[cf]|hif|avif|webp|gif|bmp|tiff?)$/i;

/** Uses the same pattern as `referee review`, which the server sends with the draft. */
const isHidden = (name) => new RegExp(`^(?:${review.draft.hidden_name})$`, "is").test(name);

/** If `name` is an iCloud placeholder, returns the name of the photo that it replaces. */
const standsInFor = (name) => name.match(new RegExp(`^${review.draft.stand_in_name}$`, "i"))?.[1];

export const chosen = (files) =>
  sifted(files.map((file) => ({ file, path: (file.webkitRelativePath || file.name).split("/") })));

/** Calls `ondrop` with what is dropped or pasted anywhere on the page. Returns the function that stops listening. */
export function takeDrops({ ondrop, onhover }) {
  const listening = new AbortController();
  const take = async (event) => {
    const { files, items } = event.dataTransfer ?? event.clipboardData;
    onhover(false);
    if (!files.length) return;
    event.preventDefault();
    // The browser empties these lists at the handler's first `await`, so they are copied first.
    const entries = [...items].map((item) => item.webkitGetAsEntry?.()).filter(Boolean);
    const loose = [...files];
    if (!review.draft && !(await refresh())) return;
    ondrop(
      entries.some((entry) => entry.isDirectory)
        ? sifted((await Promise.all(entries.map(walk))).flat())
        : chosen(loose),
    );
  };
  const hover = (event) => {
    if (!event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    onhover(true);
  };
  const listeners = {
    drop: take,
    paste: take,
    dragover: hover,
    dragleave: (event) => !event.relatedTarget && onhover(false),
  };
  for (const [name, listener] of Object.entries(listeners))
    addEventListener(name, listener, { signal: listening.signal });
  return () => listening.abort();
}

async function walk(entry) {
  const path = entry.fullPath.split("/").filter(Boolean);
  // A file that cannot be opened is passed on as an empty file, so that it is reported.
  if (entry.isFile)
    return [
      { path, file: await new Promise((resolve) => entry.file(resolve, () => resolve(new File([], entry.name)))) },
    ];
  const reader = entry.createReader();
  const entries = [];
  for (let some; (some = await new Promise((resolve) => reader.readEntries(resolve, () => resolve([])))).length;)
    entries.push(...some);
  return (await Promise.all(entries.filter(({ name }) => !isHidden(name) || standsInFor(name)).map(walk))).flat();
}

/** Sorts files into photos and archives. A single top folder is taken to be the game's, not a player's. */
function sifted(all) {
  const isOneFolder = new Set(all.map(({ path }) => path[0])).size === 1 && all[0].path.length > 1;
  const visible = all
    .map(({ file, path }) => ({ file, path: path.slice(isOneFolder ? 1 : 0) }))
    .filter(({ file, path }) => !path.slice(0, standsInFor(file.name) ? -1 : undefined).some(isHidden));
  const archives = visible.map(({ file }) => file).filter(({ name }) => /\.zip$/i.test(name));
  const photos = visible.filter(
    ({ file }) =>
      standsInFor(file.name) || PHOTO.test(file.name) || file.type.startsWith("image/") || !file.name.includes("."),
  );
  const order = ({ path }) => path.join("/").replace(/\.[^.]*$/, "");
  photos.sort((one, other) => order(one).localeCompare(order(other), undefined, { numeric: true }));
  return {
    found: photos.map(({ file, path }) => ({ file, folders: path.slice(0, -1), inCloud: standsInFor(file.name) })),
    archives,
    skipped: visible.length - photos.length - archives.length,
  };
}
