import { attempt, get } from "../core/api.js";
import { h } from "../core/dom.js";
import { change } from "../core/redraw.js";
import { stylesheet } from "../core/router.js";
import { followGame, status } from "../core/status.js";
import { t } from "../core/text.js";
import { createGame } from "../game/creation.js";
import { button } from "../parts/button.js";
import { formOf } from "../parts/fields.js";
import { frame } from "../parts/frame.js";
import { chosenDeck, loadDecks } from "./deck.js";
import { gameOf, keepDraft, loadDraft, withWay } from "./draft.js";
import { moreOptions, wayPanel } from "./options.js";
import { focusName, playersPanel } from "./players.js";

await stylesheet("setup.css", import.meta.url);

export function open() {
  followGame(null);
  const draft = loadDraft();
  const decks = { decks: [] };
  const state = { sending: false };
  attempt(() => loadDecks(draft, decks));
  if (!draft.way) suggestWay(draft);
  if (!draft.players[0].name) setTimeout(() => document.activeElement.matches("input") || focusName(0));

  async function create() {
    if (state.sending) return;
    change(state, { sending: true });
    state.sending = Boolean(await createGame(gameOf(draft))); // the next screen may take a moment to load
  }

  function view() {
    keepDraft(draft);
    return frame(
      { title: t("home.new_game"), look: "setup" },
      formOf(
        create,
        h(".columns", playersPanel(draft), wayPanel(draft)),
        h(
          ".actions",
          chosenDeck(draft, decks, () => moreOptions(draft, decks)),
          button(t("setup.more"), () => moreOptions(draft, decks), { look: "ghost", icon: "sliders" }),
          button(t("page.next"), null, { look: "primary big", icon: "next" }),
        ),
      ),
    );
  }

  return { view };
}

// Without a webcam, the phones are the only way that will work.
function suggestWay(draft) {
  draft.way = "dealt";
  if (status.app.camera.status !== "off") return;
  attempt(async () => {
    const { cameras } = await get("/api/cameras");
    if (cameras.length === 0 && draft.way === "dealt") change(draft, withWay(draft, "photos"));
  });
}
