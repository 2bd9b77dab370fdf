// What the page asks of the followed game. Each call gives the game, or `undefined` after showing why it was refused.

import { attempt, form, post, put, Refusal, remove } from "../core/api.js";
import { adoptAnswer, status } from "../core/status.js";
import { t } from "../core/text.js";
import { toast } from "../core/toast.js";

const RETRIES_MS = [400, 1200];
// On weak Wi-Fi a request may hang for minutes rather than fail.
const ACTION_MS = 10_000;
const PHOTO_MS = 60_000;
const underWay = new Set();

// crypto.randomUUID needs HTTPS, which phones do not have.
export const newId = () => [...crypto.getRandomValues(new Uint32Array(3))].map((part) => part.toString(36)).join("");

export const gamePath = (...words) => ["/api/games", status.game.id, ...words.map(encodeURIComponent)].join("/");

/** A second tap on the same button is ignored until the first has its answer. */
export async function act(type, fields = {}, id = newId()) {
  const gesture = JSON.stringify([type, fields]);
  if (underWay.has(gesture)) return undefined;
  underWay.add(gesture);
  try {
    return await deliver(gamePath("actions"), { id, type, ...fields });
  } finally {
    underWay.delete(gesture);
  }
}

/** `fields` are those of POST /api/games/ID/photos. `onlater` is called if it failed, but may get through later. */
export const sendPicture = (fields, id = newId(), onlater = null) =>
  deliver(gamePath("photos"), form({ id, ...fields }), onlater);

/** Runs `send(id)`, then says what was done and offers to take it back. */
export async function undoably(message, send) {
  const id = newId();
  const game = await send(id);
  if (game)
    toast(message, { action: status.isHost && { label: t("table.undo"), run: () => act("undo", { entry: id }) } });
  return game;
}

export const correct = (message, type, fields) => undoably(message, (id) => act(type, fields, id));

export const spotlight = (placement, awaits = null) => adopt(() => put(gamePath("spotlight"), { placement, awaits }));
export const teach = (placement, lesson) => adopt(() => post(gamePath("placements", placement, "lesson"), lesson));
export const adoptStray = (stray, player) => adopt(() => post(gamePath("strays", stray), { player }));
export const dismissStray = (stray) => adopt(() => remove(gamePath("strays", stray)));
export const startCountdown = () => adopt(() => post(gamePath("countdown"), { seconds: 3 }));
export const makeCurrent = () => adopt(() => post(gamePath("open")));

/** A card as actions name it. */
export const cardField = ({ id, text, tier }) => (id == null ? { text, tier } : { id });

// The server counts an id once, so a request whose answer was lost can safely be sent again.
function deliver(path, body, onlater = null) {
  const send = async ([pause, ...later]) => {
    try {
      return await post(path, body, { signal: AbortSignal.timeout?.(body instanceof FormData ? PHOTO_MS : ACTION_MS) });
    } catch (error) {
      const isLost = error instanceof Refusal && error.status === 0;
      if ((isLost && !pause) || error.code === "challenge_on") onlater?.();
      if (!isLost || !pause) throw error;
      await new Promise((resolve) => setTimeout(resolve, pause));
      return send(later);
    }
  };
  return adopt(() => send(RETRIES_MS));
}

function adopt(request) {
  return attempt(async () => {
    const answer = await request();
    if (answer?.version) adoptAnswer(answer);
    return status.game;
  });
}
