// Requests about the followed game. Each resolves to the game, or to `undefined` after showing why it was refused.

import { attempt, form, post, put, Refusal, remove } from "../core/api.js";
import { adoptAnswer, status } from "../core/status.js";
import { t } from "../core/text.js";
import { toast } from "../core/toast.js";
import { placementOf, playerOf } from "./facts.js";

const RETRIES_MS = [400, 1200];
// On weak Wi-Fi a request may hang for minutes rather than fail.
const ACTION_MS = 10_000;
const PHOTO_MS = 60_000;
const underWay = new Set();

// crypto.randomUUID needs HTTPS, which phones do not have.
export const newId = () => [...crypto.getRandomValues(new Uint32Array(3))].map((part) => part.toString(36)).join("");

export const gamePath = (...words) => ["/api/games", status.game.id, ...words.map(encodeURIComponent)].join("/");

/**
 * The card, challenge and object revision that an action refers to. The server refuses the action if they have changed
 * since. Anything that waits for a person, such as a dialog or the camera, must capture this when it opens.
 */
export function occasionOf(game, { player, placement } = {}) {
  return {
    card: playerOf(game, player)?.hand?.card?.id ?? null,
    challenge: game.challenge?.line ?? null,
    revision: placementOf(game, placement)?.revision ?? null,
  };
}

/** Sends an action. An identical action is ignored until the first has its response. */
export async function act(type, fields = {}, id = newId()) {
  const gesture = JSON.stringify([type, fields]);
  if (underWay.has(gesture)) return undefined;
  underWay.add(gesture);
  try {
    const seen = { since: status.game.version, occasion: occasionOf(status.game, fields) };
    return await deliver(gamePath("actions"), { id, type, ...seen, ...fields });
  } finally {
    underWay.delete(gesture);
  }
}

/**
 * `fields` are those of POST /api/games/ID/photos, or of /pairs with `is_pair`. `game` is the state when the photo was
 * asked for.
 */
export function sendPicture(game, fields, id = newId(), options = {}) {
  if (fields.is_pair)
    return deliver(`/api/games/${game.id}/pairs`, form({ id, player: fields.player, photo: fields.photo }), options);
  const occasion = JSON.stringify(fields.occasion ?? occasionOf(game, fields));
  return deliver(`/api/games/${game.id}/photos`, form({ id, ...fields, occasion }), options);
}

/** Runs `send(id)`, then shows `message` in a toast, with an Undo button on the host. */
export async function undoably(message, send) {
  const id = newId();
  const game = await send(id);
  if (game)
    toast(message, { action: status.isHost && { label: t("table.undo"), run: () => act("undo", { entry: id }) } });
  return game;
}

export const correct = (message, type, fields) => undoably(message, (id) => act(type, fields, id));

/** `game` is the game on the screen that asks. If the count has moved on since, nothing happens. */
export function moveCount(move, placement = null, game = status.game) {
  const unlessStale = (error) => (error.code === "count_moved_on" ? null : Promise.reject(error));
  return adopt(() => post(gamePath("count"), { move, placement, step: game.count?.step }).catch(unlessStale));
}

export const passTurn = (player) => adopt(() => post(gamePath("count"), { move: "turn", player }));

/** Asks the count to wait for a plea. This is only a courtesy, so a failure is not shown. */
export const notePleading = (placement, on) =>
  status.game.count && put(gamePath("placements", placement, "pleading"), { on }).catch(() => {});

export const awaitShowing = (placement, awaits) => adopt(() => put(gamePath("showing"), { placement, awaits }));
export const teach = (placement, lesson) => adopt(() => post(gamePath("placements", placement, "lesson"), lesson));
export const assignObject = (thing, player) =>
  adopt(() => post(gamePath("unassigned", thing), { player, occasion: occasionOf(status.game, { player }) }));
export const dismissObject = (thing) => adopt(() => remove(gamePath("unassigned", thing)));
export const dismissObjects = () => adopt(() => remove(gamePath("unassigned")));
export const startCountdown = () => adopt(() => post(gamePath("countdown"), { seconds: 3 }));
export const makeCurrent = () => adopt(() => post(gamePath("open")));

/** The `card` field of an action: a deck card's id, or a typed card's text and tier. */
export const cardField = ({ id, text, tier }) => (id == null ? { text, tier } : { id });

// The server applies each id only once, so a request whose response was lost can safely be retried.
function deliver(path, body, { signal, onfailure } = {}) {
  const send = async ([pause, ...later]) => {
    try {
      const timeout = AbortSignal.timeout?.(body instanceof FormData ? PHOTO_MS : ACTION_MS);
      return await post(path, body, { signal: (signal && AbortSignal.any?.([signal, timeout])) || timeout });
    } catch (error) {
      const isLost = error instanceof Refusal && error.status === 0;
      if (!isLost || !pause) {
        onfailure?.(error);
        throw error;
      }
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
