// The deck to play with: loading one, looking it over, and removing it.

import { attempt, form, get, post, remove } from "../core/api.js";
import { confirm } from "../core/dialog.js";
import { h } from "../core/dom.js";
import { change } from "../core/redraw.js";
import { counted, language, t } from "../core/text.js";
import { button } from "../parts/button.js";
import { cardChip, POINTS, TIERS } from "../parts/card.js";
import { notice } from "../parts/frame.js";
import { icon } from "../parts/icons.js";

const FIRST_WARNINGS = 3;

const chosenOf = (draft, { decks }) => decks.find(({ id }) => id === draft.deck);

/** Fills `decks` with the list and a `preview` of the chosen one. A file that was just read has its own `warnings`. */
export async function loadDecks(draft, decks, warnings = null) {
  change(decks, await get("/api/decks"));
  if (!chosenOf(draft, decks)) return change(draft, { deck: null });
  const id = draft.deck;
  const { cards } = await get(`/api/decks/${id}/cards`);
  warnings ??= (await get(`/api/decks/${id}/warnings`)).warnings;
  if (id === draft.deck) change(decks, { preview: { id, cards, warnings } });
}

/** A deck is remembered from game to game, so the set-up shows its name when it is not the built-in one. */
export function chosenDeck(draft, decks, onclick) {
  const deck = chosenOf(draft, decks);
  const label = deck && `${t("deck.chosen", deck)} · ${counted("deck.count", deck.cards)}`;
  return deck && button(label, onclick, { look: "small chosen-deck", icon: "card" });
}

export function printButton({ deck }, look = "small") {
  const paper = /-(US|CA)$/.test(navigator.language) ? "letter" : "a4";
  return button(t("setup.print"), `/api/decks/${deck ?? "built-in"}/cards.pdf?language=${language()}&paper=${paper}`, {
    icon: "download",
    look,
    download: true,
  });
}

export function deckField(draft, decks) {
  const choose = (deck, warnings) => (change(draft, { deck }), loadDecks(draft, decks, warnings));
  const load = ({ target }) =>
    attempt(async () => {
      const [file] = target.files;
      target.value = "";
      if (!file) return;
      const { id, warnings } = await post("/api/decks", form({ file }));
      await choose(id, warnings);
      document.querySelector(".deck-preview")?.scrollIntoView({ block: "nearest" });
    });
  const forget = async (deck) => {
    const question = { title: t("setup.forget_deck"), text: t("deck.remove_text", deck), yes: t("review.remove") };
    if (!(await confirm({ ...question, danger: true }))) return;
    await attempt(() => remove(`/api/decks/${deck.id}`));
    await attempt(() => loadDecks(draft, decks));
  };
  const option = ({ id, name }) => h("option", { key: id, value: id, selected: id === (draft.deck ?? "") }, name);
  const onchange = ({ target }) => attempt(() => choose(target.value || null));
  const chosen = chosenOf(draft, decks);
  return [
    h(
      "label.field",
      h("span", t("setup.deck")),
      h(
        "select",
        { value: draft.deck ?? "", onchange },
        [{ id: "", name: t("setup.our_deck") }, ...decks.decks].map(option),
      ),
    ),
    h(
      ".row",
      h(
        "label.button.small",
        icon("plus"),
        t("setup.load_deck"),
        h("input.unseen", { type: "file", accept: ".csv,.txt,.tsv,.xlsx,.ods", onchange: load }),
      ),
      printButton(draft),
      chosen && button(t("setup.forget_deck"), () => forget(chosen), { look: "small ghost", icon: "bin" }),
    ),
    chosen && decks.preview?.id === chosen.id && preview(decks.preview),
  ];
}

function preview({ cards, warnings }) {
  const pile = (tier) => {
    const inPile = cards.filter((card) => card.tier === tier);
    const title = `${counted("card.points", POINTS[tier])} · ${counted("deck.count", inPile.length)}`;
    return h("li", h("h4", title), h(".row", inPile.map(cardChip)));
  };
  const more = warnings.slice(FIRST_WARNINGS);
  return h(
    "section.stack.deck-preview",
    { "aria-label": t("deck.preview") },
    h("h3", { role: "status" }, counted("deck.count", cards.length)),
    warnings.slice(0, FIRST_WARNINGS).map((warning) => notice(warning)),
    more.length > 0 &&
      h(
        "details",
        h("summary", counted("deck.more_warnings", more.length)),
        more.map((warning) => h("p.hint", warning)),
      ),
    h("ul.stack", { tabindex: 0 }, TIERS.map(pile)),
  );
}
