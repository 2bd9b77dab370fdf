import { h } from "../core/dom.js";
import { counted, t } from "../core/text.js";
import { crown } from "../parts/icons.js";
import { pawn, PAWN_COLOURS, tinted } from "../parts/pawn.js";
import { playerOf } from "./facts.js";

const CONFETTI = 40;

export function winnerText(winners) {
  const values = { player: winners.at(-1), players: winners.slice(0, -1).join(", ") };
  return t(winners.length > 1 ? "ledger.tie" : "ledger.winner", values);
}

export const headline = (game) =>
  game.hunt ? counted("hunt.finds", game.hunt.finds) : winnerText(game.ledger.winners);

/** In a hunt, all the players share one step of the podium. */
function sharedStep({ players, hunt: { finds, record } }) {
  const isRecord = finds > (record ?? 0);
  const words = isRecord ? t(record ? "hunt.new_record" : "hunt.first_record") : record && t("hunt.record", { record });
  return h(
    ".podium.shared",
    isRecord && crown(),
    h(".row.centred", players.map(pawn)),
    h(
      ".block",
      h("b", finds, " ", h("small", counted("results.points", finds))),
      h("span", words),
      isRecord && record && h("small", t("hunt.old_record", { record })),
    ),
  );
}

/** The winner stands in the middle, and the others further and further out. */
export function podium(game) {
  if (game.hunt) return sharedStep(game);
  const { accounts, winners } = game.ledger;
  const step = ({ player: name, points }, index) => {
    const player = playerOf(game, name);
    const rank = 1 + accounts.findIndex((account) => account.points === points);
    const style = { ...tinted(player), "--rank": rank, order: index % 2 ? -index : index };
    return h(
      "li",
      { style, "aria-label": t("results.place", { rank, player: name, points: counted("card.points", points) }) },
      winners.includes(name) && crown(),
      pawn(player),
      h(".block", h("b", points, " ", h("small", counted("results.points", points))), h("span", name)),
    );
  };
  return h("ol.podium", { class: accounts.length > 3 && "crowded" }, accounts.map(step));
}

export function confetti() {
  const colours = Object.values(PAWN_COLOURS);
  // Multiples of unrelated numbers look random enough, and stay put when the page is redrawn.
  const piece = (_, index) =>
    h("i", {
      style: {
        left: `${(index * 61.8) % 100}%`,
        background: colours[index % colours.length],
        "--delay": `${(index * 0.37) % 2.5}s`,
        "--spin": `${((index * 173) % 1400) - 700}deg`,
      },
    });
  return h(".confetti", { "aria-hidden": true }, Array.from({ length: CONFETTI }, piece));
}
