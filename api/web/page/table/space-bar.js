// Around a cardboard board nobody is near the mouse: a slap on the space bar calls the challenge.

import { status } from "../core/status.js";
import { act } from "../game/actions.js";
import { nextLine } from "../game/facts.js";

export const callsBySpace = (game) => !status.app.demo && (game.cards === "paper" || game.pawns === "players");

/** Returns the function that stops listening. */
export function followSpaceBar() {
  let isDown = false;
  const onkeydown = (event) => {
    if (event.code !== "Space") return;
    // Key repeats are blocked, or a long press would also trigger the button that starts the hourglass.
    if (event.repeat) return isDown && event.preventDefault();
    const { game } = status;
    const isFree = !document.querySelector("dialog[open]") && !event.target.closest?.("input, select");
    isDown = isFree && game?.phase === "playing" && callsBySpace(game);
    if (!isDown) return;
    event.preventDefault();
    if (nextLine(game)) act("call_challenge", { line: nextLine(game) });
  };
  addEventListener("keydown", onkeydown);
  return () => removeEventListener("keydown", onkeydown);
}
