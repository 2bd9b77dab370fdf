// A game on the host's screen, from the preparations to the podium.

import { h } from "../core/dom.js";
import { address } from "../core/router.js";
import { followGame, status } from "../core/status.js";
import { t } from "../core/text.js";
import { openCount } from "../count/count.js";
import { results } from "../count/results.js";
import { openLobby } from "../lobby/lobby.js";
import { button } from "../parts/button.js";
import { frame, waiting } from "../parts/frame.js";
import { openBooth } from "../show/booth.js";
import { huntScreen } from "../show/hunt.js";
import { challengeScreen } from "../table/challenge.js";
import { followSpaceBar } from "../table/space-bar.js";
import { tableScreen } from "../table/table.js";
import { followAloud } from "./aloud.js";
import { countdownLeft, keepTime } from "./clock.js";
import { countdown } from "./countdown.js";
import { banner, followNews } from "./news.js";
import { stayAwake } from "./stay-awake.js";
import { gameStyles } from "./styles.js";

await gameStyles({
  lobby: ["camera", "phones"],
  table: ["table", "seats", "picture", "feed", "challenge", "dialogs"],
  count: ["count", "show", "pairs", "results"],
  show: ["show"],
});

export function open(id) {
  followGame(id ?? null);
  const stops = [followNews(), keepTime(), followAloud(), stayAwake(), followSpaceBar(), openBooth()];
  const parts = { ready: openLobby, counting: openCount };
  let part = null;

  // The lobby and the count each keep their own state for as long as their phase lasts.
  function partFor(game) {
    if (part?.phase !== game.phase) {
      part?.close?.();
      part = { phase: game.phase, ...parts[game.phase]?.(game) };
    }
    return part;
  }

  function phaseView(game) {
    const playing = game.hunt ? huntScreen : tableScreen;
    const view = partFor(game).view ?? { playing, challenge: challengeScreen, closed: results }[game.phase];
    return countdownLeft(game) === null ? view(game) : countdown(game);
  }

  function view() {
    const { game } = status;
    if (!game) partFor({ phase: null });
    if (game === undefined) return frame({ title: "" }, waiting(t("page.loading")));
    if (game === null)
      return frame(
        { title: t("game.gone") },
        h(".row", button(t("game.home"), address(), { look: "primary", icon: "home" })),
      );
    return [h(".phase", { key: game.phase, "data-phase": game.phase }, phaseView(game)), banner()];
  }

  return { view, close: () => [...stops, part?.close].forEach((stop) => stop?.()) };
}
