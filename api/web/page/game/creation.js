import { attempt, post, remove } from "../core/api.js";
import { go } from "../core/router.js";
import { status } from "../core/status.js";

export const HUNT = { mode: "hunt", laptop: true, webcam: false };

export const isUntouched = ({ phase, origin, placements }) =>
  phase === "ready" || (origin === "shown" && phase === "counting" && placements.length === 0);

/** Creates a game and opens it. A previous game that was set up but never begun is deleted from the history. */
export function createGame(setup) {
  const abandoned = status.game && isUntouched(status.game) && status.game;
  return attempt(async () => {
    const game = await post("/api/games", setup);
    go("game", game.id);
    if (abandoned) await remove(`/api/games/${abandoned.id}`).catch(() => {}); // at worst it stays in the history
    return game;
  });
}

const OF_A_PLAYER = ["name", "colour", "members", "level", "head_start", "reads", "pile"];
const OF_A_GAME = "language mode variant verdicts cards auto_draw pawns rooms house deck webcam laptop".split(" ");
const picked = (record, keys) => Object.fromEntries(keys.map((key) => [key, record[key]]));

export function playAgain(game, changes = {}) {
  const players = game.players.map((player) => picked(player, OF_A_PLAYER));
  return createGame({ ...picked(game, OF_A_GAME), players, shown: game.origin === "shown", ...changes });
}
