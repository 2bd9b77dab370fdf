import { attempt } from "../core/api.js";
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
import { gameOf, keepChoices, keepDraft, loadDraft } from "./draft.js";
import { huntPanel, modeChoice, moreOptions, wayPanel } from "./options.js";
import { focusName, playersPanel } from "./players.js";

await stylesheet("setup.css", import.meta.url);

export function open() {
  followGame(null);
  const draft = loadDraft();
  const decks = { decks: [] };
  const state = { sending: false };
  attempt(() => loadDecks(draft, decks));
  draft.way ??= suggestedWay();
  if (!draft.players[0].name) setTimeout(() => document.activeElement.matches("input") || focusName(0));

  async function create() {
    if (state.sending) return;
    change(state, { sending: true });
    keepChoices(draft);
    state.sending = Boolean(await createGame(gameOf(draft))); // the next screen may take a moment to load
  }

  function view() {
    keepDraft(draft);
    return frame(
      { title: t("home.new_game"), look: "setup" },
      formOf(
        create,
        h(".columns", playersPanel(draft), (draft.mode === "hunt" ? huntPanel : wayPanel)(draft)),
        h(
          ".actions",
          modeChoice(draft),
          chosenDeck(draft, decks, () => moreOptions(draft, decks)),
          button(t("setup.more"), () => moreOptions(draft, decks), { look: "ghost", icon: "sliders" }),
          button(t("page.next"), null, { look: "primary big", icon: "next" }),
        ),
      ),
    );
  }

  return { view };
}

// The laptop alone, unless a webcam or the phones have been set up.
function suggestedWay() {
  const { camera, phones } = status.app;
  if (camera.status !== "off" || camera.source) return "dealt";
  return phones.on ? "photos" : "laptop";
}
