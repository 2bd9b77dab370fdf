// The server's state, kept up to date by its event stream. Each event holds a whole state, so a missed or repeated
// event is harmless, and reconnecting recovers from any failure.

import { change } from "./redraw.js";
import { language, onLanguage } from "./text.js";

const SILENCE_MS = 12_000; // the server pings every 4 s; iOS can drop a stream without an error
const RETRY_MS = 1000;
const HIDDEN_MS = 60_000;

/** `app` is GET /api/app. `game` is the followed game: `undefined` until it is known, `null` if there is none. */
export const status = { app: null, game: undefined, isHost: false, isOnline: true, isStranger: false };

const listeners = new Set();
const appListeners = new Set();
let stream = null;
let followed = null;
let missing = null;
let phoneCamera = null;
let timer = null;
let clockLead = 0;
let hiddenSince = null;

/** The server's time, in seconds: a phone's own clock may be minutes off. */
export const now = () => Date.now() / 1000 + clockLead;

/** Throws if the server cannot be reached. */
export async function fetchStatus() {
  const response = await fetch("/api/app", { cache: "no-store" });
  if (response.status === 401) change(status, { isStranger: true, game: null });
  else if (response.ok) {
    const app = await response.json();
    if (!stream) adoptApp(app); // the response may be older than the stream's last event
  } else throw new Error(`Status: ${response.status}`);
}

export function followStatus() {
  document.addEventListener("visibilitychange", () => {
    hiddenSince = document.hidden ? Date.now() : null;
    if (!document.hidden) connect();
  });
  addEventListener("online", connect);
  addEventListener("pageshow", (event) => event.persisted && connect());
  onLanguage(connect);
  connect();
}

/** Follows the game `id`, or whichever game is current if `id` is `null`. */
export function followGame(id) {
  if (id === followed) return;
  followed = id;
  if (status.game?.id !== (id ?? status.app?.current_game)) status.game = undefined;
  connect();
}

/** Phones may send photos for this `purpose`, until it is `null` again or the page is closed. */
export function askForPhoneCamera(purpose) {
  if (purpose === phoneCamera) return;
  phoneCamera = purpose;
  connect();
}

/** Calls `listener(game, before)` on every change. Returns the function that stops listening. */
export function onGame(listener) {
  listeners.add(listener);
  return () => listeners.delete(listener);
}

function adoptApp(app) {
  clockLead = app.now - Date.now() / 1000;
  change(status, { app, isHost: app.role === "host", isStranger: false });
  for (const listener of appListeners) listener(app);
}

/** Calls `listener(app)` on every change. Returns the function that stops listening. */
export function onApp(listener) {
  appListeners.add(listener);
  return () => appListeners.delete(listener);
}

/** Applies an action's response, unless a newer event has arrived or the page has moved to another game. */
export function adoptAnswer(game) {
  if (game.id === status.game?.id && game.version > status.game.version) adoptGame(game);
}

function adoptGame(game) {
  const before = status.game?.id === game?.id ? status.game : null;
  if (before && game.version < before.version) return;
  if (before) {
    const known = new Map(before.placements.map((placement) => [placement.id, placement]));
    // The server sends an unchanged placement as just its id.
    game.placements = game.placements.map((placement) => known.get(placement) ?? placement);
  }
  // The server's time cannot be earlier than a timestamp that it has already sent.
  if (game) clockLead = Math.max(clockLead, game.now - Date.now() / 1000);
  change(status, { game });
  for (const listener of [...listeners]) listener(game, before);
}

function connect() {
  hangUp();
  if (status.isStranger) return;
  const isMissing = followed !== null && followed === missing;
  const query = new URLSearchParams({
    language: language(),
    brief: true,
    ...(phoneCamera && { phone_camera: phoneCamera }),
    ...(followed && !isMissing && { game: followed }),
  });
  stream = new EventSource(`/api/events?${query}`);
  const handlers = { app: adoptApp, game: (game) => adoptGame(isMissing ? null : game), ping: rest };
  for (const [name, handle] of Object.entries(handlers)) {
    stream.addEventListener(name, (event) => {
      expectWord();
      if (!status.isOnline) change(status, { isOnline: true });
      handle(JSON.parse(event.data));
    });
  }
  stream.onerror = lost;
  expectWord();
}

// Browsers allow six connections per server, so a long-hidden host tab disconnects. Phones stay connected, to ring.
function rest() {
  if (status.isHost && hiddenSince && Date.now() - hiddenSince > HIDDEN_MS) hangUp();
}

function hangUp() {
  clearTimeout(timer);
  stream?.close();
  stream = null;
}

function expectWord() {
  clearTimeout(timer);
  timer = setTimeout(lost, SILENCE_MS);
}

// A stream error gives no cause: the server may be down, this phone removed, or the game deleted or damaged.
async function findOutWhy() {
  await fetchStatus();
  const id = followed;
  const isMissing = id && [404, 422].includes((await fetch(`/api/games/${encodeURIComponent(id)}`)).status);
  if (isMissing && id === followed) {
    missing = id;
    adoptGame(null);
  }
}

function lost() {
  hangUp();
  timer = setTimeout(async () => {
    expectWord();
    await findOutWhy().catch(() => change(status, { isOnline: false }));
    if (!stream) connect();
  }, RETRY_MS);
}
