// A phone: it shows whatever the current game asks of its seats.

import { attempt, put } from "../core/api.js";
import { dialog } from "../core/dialog.js";
import { h } from "../core/dom.js";
import { recall, remember } from "../core/memory.js";
import { change } from "../core/redraw.js";
import { canRing, isMuted, play } from "../core/sound.js";
import { followGame, onApp, onGame, status } from "../core/status.js";
import { t } from "../core/text.js";
import { toast } from "../core/toast.js";
import { followAloud } from "../game/aloud.js";
import { awardList } from "../game/awards.js";
import { countdownLeft, keepTime } from "../game/clock.js";
import { countdown } from "../game/countdown.js";
import { accountOf, needsTheTable, placementOf, shownSquare } from "../game/facts.js";
import { banner, followNews } from "../game/news.js";
import { outbox } from "../game/outbox.js";
import { confetti, headline, podium } from "../game/podium.js";
import { rules } from "../game/rules.js";
import { safetyWarning } from "../game/safety.js";
import { gameStyles } from "../game/styles.js";
import { button, iconButton } from "../parts/button.js";
import { mascot } from "../parts/drawings.js";
import { heading, languageButton, notice, notices, soundButton, waiting } from "../parts/frame.js";
import { logo } from "../parts/logo.js";
import { playerButtons, playerTag, tinted } from "../parts/pawn.js";
import { challenge } from "./challenge.js";
import { hand } from "./hand.js";
import { jury } from "./jury.js";
import { lentCamera } from "./lent.js";
import { mayVote } from "./objects.js";
import { pairs } from "./pairs.js";

await gameStyles({ count: ["results"], phone: ["phone"] });

const mySeats = () => status.game?.players.filter(({ name }) => status.app?.phone?.seats.includes(name)) ?? [];

// Without this, a new card could be out of sight above the previous screen's scroll position.
const toTop = () => scrollTo(0, 0);

export function open() {
  followGame(null);
  const state = { seat: recall("seat"), choosing: false };
  const isMine = (name) => mySeats().some((seat) => seat.name === name);
  const stops = [followNews(isMine), followAloud(isMine), keepTime(), onGame(ringForVote), announceSeats()];

  function view() {
    const { game, isStranger } = status;
    if (isStranger) return plain(t("phone.scan_again"), h("p", t("phone.scan_again_text")));
    const { purpose } = status.app.phone_camera;
    if (purpose) return plain(t(`home.${purpose}`), lentCamera(purpose));
    if (!game)
      return plain(
        game === null ? t("phone.no_game") : "",
        waiting(t(game === null ? "phone.wait_for_host" : "page.loading")),
      );
    const [seats, showsPairs] = [mySeats(), game.count?.stage === "pairs"];
    if (seats.length === 0 || (state.choosing && (game.phase === "ready" || showsPairs)))
      return seatChoice(game, state);
    if (countdownLeft(game) !== null) return countdown(game);
    const me = seats.find(({ name }) => name === state.seat) ?? seats[0];
    // Fix the selected seat, so that a seat that is added later does not replace it.
    if (state.seat !== me.name) remember("seat", (state.seat = me.name));
    const content = {
      ready: (game) => lobby(game, seats, state),
      playing: hand,
      challenge,
      counting: showsPairs ? () => pairs(game, me, seats, () => change(state, { choosing: true })) : jury,
      closed: ending,
    }[game.phase];
    const look = game.challenge && `takeover tier-${game.challenge.line}`;
    return [
      h(
        ".phase",
        { key: game.phase, class: look, "data-phase": game.phase, style: tinted(me), created: toTop },
        h(
          ".frame.phone",
          bar(game, me, game.challenge && seats.length > 1),
          notices(),
          ringNotice(game),
          outbox(game),
          seats.length > 1 && !game.challenge && tabs(seats, me, state),
          h("main", content(game, me, seats)),
        ),
      ),
      banner(),
    ];
  }

  return { view, close: () => stops.forEach((stop) => stop()) };
}

function plain(title, ...content) {
  return h(
    ".frame.phone",
    h("header.bar", h(".tools", languageButton())),
    notices(),
    h("main.centred.plain", h(".row.centred", logo(), mascot()), heading(title), content),
  );
}

function seatChoice(game, state) {
  const mine = status.app.phone?.seats ?? [];
  const free = game.players.filter(({ name }) => mine.includes(name) || !status.app.taken_seats.includes(name));
  const sit = ({ name }) =>
    attempt(async () => {
      await put("/api/phone/seat", { player: name });
      state.choosing = false;
    });
  return plain(
    t("phone.who"),
    playerButtons(t("phone.who"), free, sit, { look: "big" }),
    h("p.hint", t(free.length ? "phone.seat_hint" : "phone.no_seat")),
  );
}

/** Shows a toast when this phone is given another seat. Returns the function that stops listening. */
function announceSeats() {
  let known = mySeats().map(({ name }) => name);
  const announce = () => {
    const names = mySeats().map(({ name }) => name);
    const player = known.some((name) => names.includes(name)) && names.find((name) => !known.includes(name));
    if (player) toast(t("phone.new_seat", { player }));
    known = names;
  };
  const stops = [onApp(announce), onGame(announce)];
  return () => stops.forEach((stop) => stop());
}

function ringForVote(game, before) {
  const awaitsVote = (view, id) => {
    const attempt = placementOf(view, id);
    return attempt && needsTheTable(attempt) && mayVote(attempt, mySeats());
  };
  if (before && game?.challenge?.attempts.some((id) => awaitsVote(game, id) && !awaitsVote(before, id))) play("unsure");
}

/** A shared phone races for all its seats at once, so in a challenge the bar shows no player's name. */
function bar(game, me, isForAll) {
  const square = game.phase === "closed" ? accountOf(game, me.name).points : shownSquare(game, me);
  const showRules = () => dialog({ title: t("home.rules"), view: () => rules(game) });
  return h(
    "header.bar",
    heading(isForAll ? t(`challenge.line_${game.challenge.line}`) : playerTag(me)),
    !isForAll &&
      game.phase !== "ready" &&
      h("b.score", { key: square, "aria-label": t("table.square", { square }) }, square),
    h(".tools", iconButton("book", t("home.rules"), showRules, { look: "ghost" }), soundButton(), languageButton()),
  );
}

// Any touch unlocks the sound, so the button needs no handler of its own.
function ringNotice(game) {
  const matters = ["ready", "playing"].includes(game.phase) && !canRing() && !isMuted();
  return (
    matters &&
    h(
      ".notices",
      notice(
        t("phone.ring"),
        { icon: "muted" },
        button(t("table.enable_sound"), () => {}, { look: "small" }),
      ),
    )
  );
}

function tabs(seats, me, state) {
  const tab = (seat) =>
    h(
      "button.button.small",
      {
        key: seat.name,
        type: "button",
        style: tinted(seat),
        "aria-pressed": seat === me,
        onclick: () => {
          remember("seat", seat.name);
          change(state, { seat: seat.name });
        },
      },
      playerTag(seat),
    );
  return h(".people.tabs", { role: "group", "aria-label": t("phone.seats") }, seats.map(tab));
}

function lobby(game, seats, state) {
  return [
    waiting(t("phone.wait_for_start")),
    safetyWarning(game),
    rules(game),
    h("p.hint.centred", t("phone.keep_open")),
    seats.length === 1 && button(t("phone.not_me"), () => change(state, { choosing: true }), { look: "ghost small" }),
  ];
}

function ending(game, _, seats) {
  const awards = awardList(game, (player) => seats.some(({ name }) => name === player));
  return [confetti(), h(".crowning", h("h2", { role: "alert" }, headline(game)), podium(game), awards)];
}
