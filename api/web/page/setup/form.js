// The form shared by the set-up of a game and of a count: the players, the deck and the buttons.

import { attempt } from "../core/api.js";
import { h } from "../core/dom.js";
import { change } from "../core/redraw.js";
import { go, stylesheet } from "../core/router.js";
import { followGame } from "../core/status.js";
import { t } from "../core/text.js";
import { createGame } from "../game/creation.js";
import { formOf } from "../parts/fields.js";
import { frame } from "../parts/frame.js";
import { chosenDeck, loadDecks } from "./deck.js";
import { keepChoices, keepDraft, loadDraft } from "./draft.js";
import { moreOptions } from "./options.js";
import { focusName, playersPanel } from "./players.js";

await stylesheet("setup.css", import.meta.url);

/** `bodyOf(draft)` returns the body of POST /api/games, or `null` for a game that uses the app only for its count. */
export function openSetup({ title, bodyOf, panel, actions, mayHunt = false }) {
  followGame(null);
  const draft = loadDraft();
  const decks = { decks: [] };
  const state = { sending: false };
  const more = () => moreOptions(draft, decks);
  attempt(() => loadDecks(draft, decks));
  if (!draft.players[0].name) setTimeout(() => document.activeElement.matches("input") || focusName(0));

  async function create() {
    if (state.sending) return;
    keepChoices(draft);
    keepDraft(draft);
    const body = bodyOf(draft);
    if (!body) return go("count");
    change(state, { sending: true });
    state.sending = Boolean(await createGame(body)); // the next screen may take a moment to load
  }

  function view() {
    keepDraft(draft);
    return frame(
      { title: t(title), look: "setup" },
      formOf(
        create,
        h(".columns", playersPanel(draft, mayHunt && draft.mode === "hunt"), panel(draft)),
        h(".actions", actions(draft, more, chosenDeck(draft, decks, more))),
      ),
    );
  }

  return { view };
}
