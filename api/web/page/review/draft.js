// The server's review draft, and its upload queue. Uploads continue on other screens, and resume after a reload.

import { attempt, form, get, lostOnTheWay, post, put, Refusal, remove } from "../core/api.js";
import { confirm } from "../core/dialog.js";
import { change } from "../core/redraw.js";
import { shelf } from "../core/shelf.js";
import { status } from "../core/status.js";
import { counted, t } from "../core/text.js";
import { PAWN_COLOURS } from "../parts/pawn.js";

const ROOT = "/api/review";
const TO_CONFIRM = ["review_reopens", "review_new_count", "review_photos_missing"];
const POLL_MS = 700;
const COLOURS = ["red", "blue", "green", "yellow", "purple", "orange"]; // in the order in which a game assigns them

/** `draft` is GET /api/review. `unsent` are `{id, file, player}`. `asides` say which files were left out, and why. */
export const review = { draft: null, refusal: null, unsent: [], unpacking: 0, asides: [] };

const kept = shelf("review");
let last = Promise.resolve();
let serial = Date.now() * 1000;
let isSending = false;

addEventListener("beforeunload", (event) => review.unsent.some((photo) => !photo.isKept) && event.preventDefault());

export const photosOf = (draft) => draft.games.flatMap((game) => game.photos);
export const lacksCard = (spot) => spot.counts && !spot.card;
export const lacksPoints = (spot) => spot.counts && spot.asks_points;

export function playerNamed(name, game) {
  const place =
    game?.players.includes(name) && review.draft.players.length <= COLOURS.length ? game.players : review.draft.players;
  const colours = [...new Set([...COLOURS, ...Object.keys(PAWN_COLOURS)])];
  return { name, colour: colours[place.indexOf(name) % colours.length] };
}

/** Sends one request at a time, so that an older response never replaces a newer one. */
function adopted(request) {
  const answer = last.then(request).then((draft) => (change(review, { draft, refusal: null }), draft));
  last = answer.catch(() => {});
  return answer;
}

/** Asks for confirmation and retries if the change would reopen a count, start a new one, or leave a photo out. */
export async function agreed(path, request, confirmed = []) {
  try {
    return await request(`${ROOT}${path}?${new URLSearchParams(confirmed.map((code) => ["confirmed", code]))}`);
  } catch (error) {
    const { code, message: text } = error;
    if (!TO_CONFIRM.includes(code)) throw error;
    const isAgreed = await confirm({ title: t(`review.${code}`), text, yes: t(`review.${code}_yes`) });
    return isAgreed ? agreed(path, request, [...confirmed, code]) : undefined;
  }
}

export const send = (method, path, body) => attempt(() => agreed(path, (url) => adopted(() => method(url, body))));
export const fix = (photo, spot, said) => send(put, `/photos/${photo.id}/spots/${spot.number}`, said);
export const refresh = () => adopted(() => get(ROOT)).catch((error) => void change(review, { refusal: error.message }));

/** Polls the draft while there is work in progress or an error. Returns the function that stops polling. */
export function keepFresh() {
  let timer;
  const poll = async (always) => {
    if (always || review.refusal || review.unpacking || review.draft?.waiting) await refresh();
    if (timer !== null) timer = setTimeout(poll, review.refusal ? 5 * POLL_MS : POLL_MS);
  };
  poll(true);
  addEventListener("focus", refresh); // the referee may have been taught something in another tab
  return () => (clearTimeout(timer), (timer = null), removeEventListener("focus", refresh));
}

export function startAgain() {
  change(review, { unsent: [], asides: [] });
  kept.clear();
  return send(remove, "");
}

/** `found` are `{file, folders}`, with `inCloud` for an iCloud placeholder. `skipped` counts non-photo files. */
export function addPhotos({ found, archives, skipped }) {
  const hasAny = found.length + archives.length > 0;
  if (skipped || !hasAny) setAside(hasAny ? counted("review.not_photos", skipped) : t("review.no_photos"));
  return attempt(async () => {
    for (const archive of archives) await sendArchive(archive);
    const folders = [...new Map(found.map(({ folders }) => [folders.join("/"), folders])).values()];
    const { players } = await post(`${ROOT}/owners`, { folders });
    const owners = new Map(folders.map((path, index) => [path.join("/"), players[index]]));
    const ownerOf = ({ folders }) => owners.get(folders.join("/"));
    for (const it of found.filter(({ inCloud }) => inCloud)) {
      setAside(t("error.review_photo_in_cloud", { file: it.inCloud }));
      await noteMissing(it.inCloud, ownerOf(it));
    }
    const photos = found
      .filter((it) => !it.inCloud)
      .map((it) => ({ id: ++serial, file: it.file, player: ownerOf(it) }));
    for (const photo of photos) kept.put(photo).then((isKept) => (photo.isKept = isKept));
    await enqueue(photos);
  });
}

/** Resumes uploading the photos that a reload, or a closed tab, left unsent. */
export async function resumeSending() {
  const left = (await kept.all()).filter(({ id }) => !review.unsent.some((photo) => photo.id === id));
  await enqueue(left.map((photo) => ({ ...photo, isKept: true, mayHaveArrived: true })));
}

async function enqueue(photos) {
  change(review, { unsent: [...review.unsent, ...photos] });
  if (isSending) return;
  isSending = true;
  try {
    while (review.unsent.length) await sendPhoto(review.unsent[0]);
  } finally {
    isSending = false;
  }
}

// Polling shows the archive's photos as the server unpacks them.
async function sendArchive(archive) {
  const { archive_megabytes: limit } = status.app.limits;
  if (archive.size > 1e6 * limit) return setAside(t("error.picture_too_heavy", { file: archive.name, limit }));
  change(review, { unpacking: review.unpacking + 1 });
  try {
    (await post(`${ROOT}/archives`, form({ archive }))).asides.forEach(setAside);
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    setAside(error.message);
  } finally {
    await refresh();
    change(review, { unpacking: review.unpacking - 1 });
  }
}

async function sendPhoto(photo) {
  const { file, player } = photo;
  let mustKeep = false;
  try {
    const { duplicate_of: original } = await adopted(() => post(`${ROOT}/photos`, form({ photo: file, player })));
    if (original && !(photo.mayHaveArrived && original === file.name))
      setAside(t("review.copy_left_out", { photo: file.name, original }));
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    // A file that has been deleted fails with the same network error as a server that is down.
    if (error.status === 0 && !(await canRead(file))) setAside(t("review.lost_photo", { photo: file.name }));
    else if (error.status === 0 && file.size > 1e6 * status.app.limits.photo_megabytes)
      setAside(t("error.picture_too_heavy", { file: file.name, limit: status.app.limits.photo_megabytes }));
    else if ([0, 429].includes(error.status)) {
      photo.mayHaveArrived = true;
      change(review, { refusal: error.message });
      return new Promise((resolve) => setTimeout(resolve, 3 * POLL_MS));
    } else if (error.message.includes(file.name)) setAside(error.message);
    else setAside(t("review.not_sent", { photo: file.name, cause: error.message }));
    mustKeep = lostOnTheWay(error, file); // the photo is kept, and sent again on the next visit
    await noteMissing(file.name, player);
  }
  if (!mustKeep) await kept.delete(photo.id);
  change(review, { unsent: review.unsent.filter((other) => other !== photo) });
}

const noteMissing = (name, player) => adopted(() => post(`${ROOT}/missing`, { name, player })).catch(() => {});

const canRead = (file) =>
  file.arrayBuffer().then(
    () => true,
    () => false,
  );

function setAside(sentence) {
  change(review, { asides: [...new Set([...review.asides, sentence])] });
}
