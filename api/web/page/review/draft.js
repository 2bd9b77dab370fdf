// The server's draft, and the photos on their way to it. Both outlive the screen: sending goes on behind another.

import { attempt, form, get, post, put, Refusal, remove } from "../core/api.js";
import { change } from "../core/redraw.js";
import { counted, t } from "../core/text.js";
import { PAWN_COLOURS } from "../parts/pawn.js";

const ROOT = "/api/review";
const POLL_MS = 700;
const COLOURS = ["red", "blue", "green", "yellow", "purple", "orange"]; // as a game gives them out

/** `draft` is GET /api/review. `unsent` are `{file, player}`. `asides` say which files were left out, and why. */
export const review = { draft: null, refusal: null, unsent: [], asides: [] };

let last = Promise.resolve();

export const photosOf = (draft) => draft.games.flatMap((game) => game.photos);
export const lacksCard = (spot) => spot.counts && !spot.card;

export function playerNamed(name, game) {
  const place =
    game?.players.includes(name) && review.draft.players.length <= COLOURS.length ? game.players : review.draft.players;
  const colours = [...new Set([...COLOURS, ...Object.keys(PAWN_COLOURS)])];
  return { name, colour: colours[place.indexOf(name) % colours.length] };
}

/** One request at a time, so that an older answer never replaces a newer one. */
function adopted(request) {
  const answer = last.then(request).then((draft) => (change(review, { draft, refusal: null }), draft));
  last = answer.catch(() => {});
  return answer;
}

export const send = (method, path, body) => attempt(() => adopted(() => method(ROOT + path, body)));
export const fix = (photo, spot, said) => send(put, `/photos/${photo.id}/spots/${spot.number}`, said);
export const refresh = () => adopted(() => get(ROOT)).catch((error) => change(review, { refusal: error.message }));

/** Returns the function that stops it. */
export function keepFresh() {
  let timer;
  const poll = async (always) => {
    if (always || review.refusal || review.draft?.waiting) await refresh();
    if (timer !== null) timer = setTimeout(poll, review.refusal ? 5 * POLL_MS : POLL_MS);
  };
  poll(true);
  return () => (clearTimeout(timer), (timer = null));
}

export function startAgain() {
  change(review, { unsent: [], asides: [] });
  return send(remove, "");
}

/** `found` are `{file, folders}`; `skipped` counts the files that are not photos. */
export function addPhotos({ found, skipped }) {
  if (skipped || !found.length) setAside(found.length ? counted("review.not_photos", skipped) : t("review.no_photos"));
  return attempt(async () => {
    const folders = [...new Map(found.map(({ folders }) => [folders.join("/"), folders])).values()];
    const { players } = await post(`${ROOT}/owners`, { folders });
    const owners = new Map(folders.map((path, index) => [path.join("/"), players[index]]));
    const wasIdle = review.unsent.length === 0;
    change(review, {
      unsent: [
        ...review.unsent,
        ...found.map(({ file, folders }) => ({ file, player: owners.get(folders.join("/")) })),
      ],
    });
    if (wasIdle) await sendPhotos();
  });
}

async function sendPhotos() {
  while (review.unsent.length) {
    const [next] = review.unsent;
    const { file, player } = next;
    try {
      const { duplicate_of: original } = await adopted(() => post(`${ROOT}/photos`, form({ photo: file, player })));
      if (original) setAside(t("review.copy_left_out", { photo: file.name, original }));
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      setAside(
        error.message.includes(file.name)
          ? error.message
          : t("review.not_sent", { photo: file.name, cause: error.message }),
      );
    }
    change(review, { unsent: review.unsent.filter((other) => other !== next) });
  }
}

function setAside(sentence) {
  change(review, { asides: [...new Set([...review.asides, sentence])] });
}
