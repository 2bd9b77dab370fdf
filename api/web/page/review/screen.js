// Reviews a game played without the app: its photos are read and corrected here, then counted like any other game.

import { attempt, get, post } from "../core/api.js";
import { confirm, dialog } from "../core/dialog.js";
import { h } from "../core/dom.js";
import { change } from "../core/redraw.js";
import { go, stylesheet } from "../core/router.js";
import { counted, onLanguage, t } from "../core/text.js";
import { toast } from "../core/toast.js";
import { phoneCamera } from "../lobby/phone-camera.js";
import { button, iconButton } from "../parts/button.js";
import { choice } from "../parts/fields.js";
import { frame, notice, waiting } from "../parts/frame.js";
import { icon } from "../parts/icons.js";
import { addPhotos, agreed, keepFresh, photosOf, refresh, resumeSending, review, send, startAgain } from "./draft.js";
import { takeDrops } from "./files.js";
import { addedPanel, lacksOwner, photoPanel, showPlace } from "./photo.js";
import { managePlayers } from "./players.js";
import { stateOf } from "./spot.js";
import { mendCards, unreadOf } from "./unread.js";
import { cardChoices, choosePhotos, tips, welcome } from "./welcome.js";

await stylesheet("review.css", import.meta.url);

const FEWEST_PLAYERS = 2;

const state = { game: 1, decks: [], phone: null, isHovered: false, isCounting: false };

export function open() {
  attempt(async () => change(state, await get("/api/decks")));
  resumeSending();
  const onhover = (isHovered) => isHovered !== state.isHovered && change(state, { isHovered });
  state.phone = phoneCamera("review", refresh);
  const stops = [keepFresh(), state.phone.close, onLanguage(refresh), takeDrops({ ondrop: addPhotos, onhover })];
  return { view, close: () => stops.forEach((stop) => stop()) };
}

function view() {
  const { draft, refusal, unsent, asides } = review;
  const game = draft?.games.find(({ number }) => number === state.game) ?? draft?.games[0];
  const tools = game && iconButton("unsure", t("review.how"), explain, { look: "ghost" });
  return frame(
    { title: t("home.review"), tools, look: ["review", state.isHovered && "is-hovered"].filter(Boolean).join(" ") },
    refusal && notice(refusal, { problem: true }),
    draft?.problem &&
      notice(
        draft.problem,
        { problem: true },
        button(t("review.retry"), () => send(post, "/retry"), { look: "small" }),
      ),
    draft?.set_aside && notice(draft.set_aside, { problem: true }),
    asides.length > 0 &&
      notice(
        asides.map((sentence) => h("span.review-aside", sentence)),
        {},
        iconButton("no", t("page.close"), () => change(review, { asides: [] }), { look: "small ghost" }),
      ),
    game
      ? table(draft, game)
      : draft && !unsent.length && !review.unpacking
        ? welcome(state.decks, state.phone)
        : !refusal && waiting(t("page.loading")),
  );
}

function table(draft, game) {
  return [
    draft.games.every((one) => one.counted) && notice(t("review.all_counted"), { icon: "trophy" }),
    h(
      ".review-top",
      draft.games.length > 1 && games(draft, game),
      h(
        ".tools",
        choosePhotos(t("review.add_photos"), "small"),
        state.phone.button("small"),
        button(t("review.players"), () => managePlayers(game), { look: "small", icon: "pencil" }),
        button(t("review.cards"), chooseCards, { look: "small", icon: "card" }),
        button(t("review.start_again"), clear, { look: "small", icon: "again" }),
      ),
    ),
    draft.missing.map(({ name, player }) =>
      notice(t("review.missing", { photo: [player, name].filter(Boolean).join(" / ") }), { problem: true }),
    ),
    game.photos.map((photo) => photoPanel(photo, game)),
    game.added.length > 0 && addedPanel(game),
    h(
      "footer.panel.review-foot",
      progress(draft) || remaining(game),
      button(t("review.count"), () => count(game), { look: "primary", icon: "trophy", disabled: isBusy(game) }),
    ),
  ];
}

function games(draft, game) {
  const label = ({ number, photos }) =>
    [t("review.game", { number }), photos.find(({ time }) => time)?.time].filter(Boolean).join(" · ");
  const options = draft.games.map((one) => ({ value: one.number, label: [one.counted && icon("yes"), label(one)] }));
  return h(
    ".review-games",
    choice(t("review.games", { count: options.length }), options, game.number, (game) => change(state, { game })),
    button(t("review.one_game"), () => send(post, "/games/join"), { look: "small ghost" }),
  );
}

function progress(draft) {
  const [left, total] = [draft.waiting, photosOf(draft).length].map((count) => count + review.unsent.length);
  const words =
    draft.preparing ??
    [t("review.step.judging", { done: total - left, total }), draft.time_left].filter(Boolean).join(", ");
  return (
    left > 0 &&
    h(
      ".review-progress",
      { role: "status" },
      h("b", words),
      h("progress", { value: total - left, max: total, "aria-label": words }),
    )
  );
}

function remaining(game) {
  const unowned = game.photos.filter(lacksOwner).map(({ id }) => `photo-${id}`);
  const doubts = places(game, (spot) => stateOf(spot) === "doubt");
  const link = (key, ids) =>
    ids.length > 0 &&
    button(counted(key, ids.length), () => showPlace(ids[0]), { look: "small ghost", icon: "warning" });
  const ready = h("b", counted("review.ready", places(game, (spot) => spot.counts).length));
  const unread = unreadOf(game).length;
  return h(
    ".row",
    { role: "status" },
    unread > 0 && button(counted("review.unread", unread), () => mendCards(game), { look: "small", icon: "card" }),
    unowned.length + doubts.length ? [link("review.unowned", unowned), link("review.to_check", doubts)] : ready,
  );
}

const places = (game, test) =>
  game.photos.flatMap((photo) => photo.spots.filter(test).map((spot) => `spot-${photo.id}-${spot.number}`));
const isBusy = (game) =>
  state.isCounting || review.unsent.length + review.unpacking > 0 || game.photos.some((photo) => photo.waiting);

async function count(game) {
  const unowned = game.photos.find(lacksOwner);
  if (unowned)
    return refuse(t("error.review_photo_unowned", { photo: unowned.name }), () => showPlace(`photo-${unowned.id}`));
  if (game.players.length < FEWEST_PLAYERS) return refuse(t("review.too_few_players"), () => managePlayers(game));
  if (!game.counted && unreadOf(game).length && !(await mendCards(game, "review.go_on"))) return;
  change(state, { isCounting: true });
  const made = await attempt(() => agreed(`/games/${game.number}/count`, post));
  if (made) go("game", made.id);
  change(state, { isCounting: false });
}

function refuse(why, show) {
  toast(why, { problem: true });
  show();
}

async function clear() {
  if (
    await confirm({
      title: t("review.start_again"),
      text: t("review.start_again_text"),
      yes: t("review.start_again"),
      danger: true,
    })
  )
    startAgain();
}

const explain = () => dialog({ title: t("review.how"), view: tips });
const chooseCards = () =>
  dialog({ title: t("review.cards"), view: () => [cardChoices(state.decks), h("p.hint", t("review.cards_hint"))] });
