import { attempt, get, post, remove } from "../core/api.js";
import { confirm } from "../core/dialog.js";
import { h } from "../core/dom.js";
import { change } from "../core/redraw.js";
import { address, go, stylesheet } from "../core/router.js";
import { counted, dated, listed, t } from "../core/text.js";
import { winnerText } from "../game/podium.js";
import { button, iconButton } from "../parts/button.js";
import { mascot } from "../parts/drawings.js";
import { frame, waiting } from "../parts/frame.js";
import { icon } from "../parts/icons.js";
import { playerTag } from "../parts/pawn.js";

await stylesheet("history.css", import.meta.url);

export function open() {
  const state = { games: null };
  const load = () => attempt(async () => change(state, await get("/api/games")));
  load();
  const content = () => {
    if (!state.games) return waiting(t("page.loading"));
    if (state.games.length)
      return h(
        "ul.games",
        state.games.map((game) => (game.damaged ? damaged : entry)(game, load)),
      );
    return h(
      ".stack.centred.no-games",
      mascot(),
      h("h2", t("history.empty")),
      button(t("home.setup"), address("setup"), { look: "primary big", icon: "play" }),
    );
  };
  return { view: () => frame({ title: t("home.history") }, content()) };
}

async function erase(game, text, reload) {
  if (!(await confirm({ title: t("history.delete_title"), text, yes: t("history.delete"), danger: true }))) return;
  await attempt(() => remove(`/api/games/${game.id}`));
  reload();
}

function damaged(game, reload) {
  const date = dated(game.created_at);
  return h(
    "li.panel",
    { key: game.id },
    h(".collage", { "aria-hidden": true }, icon("warning")),
    h("h2", t("history.damaged")),
    h("p.hint", date),
    button(t("history.delete"), () => erase(game, t("history.delete_damaged", { date }), reload), { icon: "bin" }),
  );
}

function entry(game, reload) {
  const path = `/api/games/${game.id}`;
  const isClosed = game.phase === "closed";
  const resume = () =>
    attempt(async () => {
      await post(`${path}/open`);
      go("game", game.id);
    });
  const loss = t("history.delete_text", {
    players: listed(game.players.map(({ name }) => name)),
    date: dated(game.created_at),
  });
  const outcome = () =>
    game.hunt ? `${t("hunt.title")} · ${counted("hunt.finds", game.hunt.finds)}` : winnerText(game.winners);
  const players = isClosed ? [...game.players].sort((one, other) => other.points - one.points) : game.players;
  return h(
    "li.panel",
    { key: game.id },
    h(
      ".collage",
      { "aria-hidden": true },
      game.thumbnails.map((src) => h("img", { src, alt: "", loading: "lazy" })),
      game.thumbnails.length === 0 && icon("box"),
    ),
    h("h2", isClosed ? [icon("trophy"), outcome()] : [icon("pause"), t("history.unfinished")]),
    h("p.hint", `${dated(game.created_at)} · ${counted("history.objects", game.objects)}`),
    h(
      "ul.past-scores",
      players.map((player) => h("li", playerTag(player), isClosed && h("b", player.points))),
    ),
    h(
      ".row",
      isClosed
        ? button(t("history.open"), address("game", game.id), { icon: "photos" })
        : button(t("home.resume"), resume, { look: "primary", icon: "play" }),
      iconButton("download", t("history.export"), `${path}/export`, { look: "ghost", download: true }),
      iconButton("bin", t("history.delete"), () => erase(game, loss, reload), { look: "ghost" }),
    ),
  );
}
