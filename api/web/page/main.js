import { feedTheWatcher } from "./core/camera-feed.js";
import { dialogs } from "./core/dialog.js";
import { h, render } from "./core/dom.js";
import { ignoreStrayClicks } from "./core/double-click.js";
import { drawWith } from "./core/redraw.js";
import { screen, startRouter } from "./core/router.js";
import { unlockSoundOnTouch } from "./core/sound.js";
import { fetchStatus, followStatus, onGame, status } from "./core/status.js";
import { language, loadLanguage } from "./core/text.js";
import { SCREENS } from "./screens.js";

const RETRY_MS = 1500;
const app = document.getElementById("app");

async function start() {
  try {
    await fetchStatus();
    await loadLanguage(status.app?.language ?? navigator.language.slice(0, 2));
  } catch {
    // No translation could be fetched, so this one sentence is in both languages.
    render(app, h("p.unreachable", "L'arbitre ne répond pas… The referee is not answering…"));
    setTimeout(start, RETRY_MS);
    return;
  }
  drawWith(() => render(app, screen(), dialogs()));
  // Unless a language was chosen in this browser, the page uses the game's language.
  onGame(
    (game, before) => game && !before && game.language !== language() && loadLanguage(game.language).catch(() => {}),
  );
  followStatus();
  if (status.isHost) feedTheWatcher();
  unlockSoundOnTouch();
  ignoreStrayClicks();
  startRouter(SCREENS);
}

start();
