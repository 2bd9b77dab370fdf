import { attempt, post, remove } from "../core/api.js";
import { go } from "../core/router.js";
import { status } from "../core/status.js";

/** Creates a game and goes to it. One that was prepared but never started gives way, and leaves no trace in the history. */
export function createGame(setup) {
  const abandoned = status.game?.phase === "ready" && status.game;
  return attempt(async () => {
    const game = await post("/api/games", setup);
    go("game", game.id);
    if (abandoned) await remove(`/api/games/${abandoned.id}`).catch(() => {}); // at worst it stays there
    return game;
  });
}

export function playAgain(
  { players, language, variant, verdicts, cards, pawns, rooms, house, deck, webcam },
  changes = {},
) {
  const again = players.map(({ name, colour, members }) => ({ name, colour, members }));
  return createGame({
    players: again,
    language,
    variant,
    verdicts,
    cards,
    pawns,
    rooms,
    house,
    deck,
    webcam,
    ...changes,
  });
}
