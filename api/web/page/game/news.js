// What has just happened, found by comparing two states of the game: a sound, and for some things a banner.

import { closeDialogs } from "../core/dialog.js";
import { h } from "../core/dom.js";
import { redraw } from "../core/redraw.js";
import { play } from "../core/sound.js";
import { onGame } from "../core/status.js";
import { counted, t, withoutRule } from "../core/text.js";
import { toast } from "../core/toast.js";
import { objectPicture } from "../parts/object.js";
import { pawn, tinted } from "../parts/pawn.js";
import { verdictStamp } from "../parts/verdict.js";
import { hasStopped, isOver, placementOf, playerOf, standing } from "./facts.js";

const BANNER_MS = 4500;

let shown = null;
let timer = null;

/** `concerns(name)` says whose objects this screen reports. Returns the function that stops listening. */
export function followNews(concerns = () => true) {
  shown = null;
  return onGame((game, before) => {
    if (!game || !before) return closeDialogs(); // any open dialogs were about another game
    const tunes = [
      turnOfPhase(game, before),
      challengeResult(game, before),
      newDanger(game, before, concerns),
      newVerdict(game, before, concerns),
      newObject(game, before, concerns),
    ];
    const tune = tunes.find(Boolean);
    if (tune) play(tune);
    announcePlea(game, before);
    for (const { id, player, text } of game.warnings) {
      const isNew = !before.warnings.some((warning) => warning.id === id);
      if (isNew && concerns(player)) toast(withoutRule(text), { problem: true });
    }
  });
}

export function banner() {
  return h(".banner-place", { "aria-live": "polite" }, shown);
}

function show(player, ...content) {
  shown = h(".banner.panel", { key: Date.now(), style: tinted(player) }, content);
  clearTimeout(timer);
  timer = setTimeout(() => {
    shown = null;
    redraw();
  }, BANNER_MS);
}

function announcePlea(game, before) {
  const plea = before.count && game.count?.last_plea;
  const placement = plea && plea.id !== before.count.last_plea?.id && placementOf(game, plea.placement);
  if (placement) toast(t("count.plea_came", { player: placement.player }));
}

function turnOfPhase(game, before) {
  const interrupted =
    (game.challenge && game.challenge.line !== before.challenge?.line) || (hasStopped(game) && !hasStopped(before));
  if (interrupted || (before.phase === "ready" && game.phase !== "ready")) closeDialogs();
  if (interrupted) {
    shown = null;
    return "challenge";
  }
  if (game.phase === "closed" && before.phase !== "closed") return "fanfare";
  const sandTurned = game.challenge?.stage === "running" && before.challenge?.stage === "called";
  return (sandTurned || (game.phase === "playing" && before.phase === "ready")) && "go";
}

function challengeResult(game, before) {
  const challenge = game.challenges.find(({ line }) => line === before.challenge?.line);
  if (!challenge || !isOver(challenge)) return null;
  if (!challenge.winner) {
    if (game.phase === "playing")
      show(null, h(".words", h("h2", t("challenge.nobody_won")), h("p", t("challenge.play_on"))));
    return "no";
  }
  const winner = playerOf(game, challenge.winner);
  const object = challenge.attempts.map((id) => placementOf(game, id)).find((attempt) => attempt?.won);
  const advance =
    object && h("p", counted(game.pawns === "app" ? "challenge.advances" : "challenge.advance", object.points));
  show(
    winner,
    pawn(winner),
    h(".words", h("h2", t("challenge.won", { player: winner.name })), advance),
    object?.picture && objectPicture(object),
  );
  return "yes";
}

// A dangerous object is announced at once, even while verdicts are secret.
function newDanger(game, before, concerns) {
  const isNew = ({ id, danger, player }) => danger && concerns(player) && !placementOf(before, id)?.danger;
  const placement = !hasStopped(game) && game.placements.findLast(isNew);
  if (!placement) return null;
  const words = h(".words", { role: "alert" }, h("h2", placement.danger), h("p", t("danger.put_it_down")));
  show(playerOf(game, placement.player), objectPicture(placement), words);
  return "no";
}

// A "yes" only plays a chime. Other verdicts may also show a banner.
function newVerdict(game, before, concerns) {
  const changed = (placement) => {
    const old = placementOf(before, placement.id);
    const outcome = standing(placement)?.outcome;
    return !old?.secret && ["yes", "no", "unsure"].includes(outcome) && outcome !== (old && standing(old)?.outcome);
  };
  const inView = ({ id, player }) => (hasStopped(game) ? id === game.count?.beat?.id : concerns(player));
  const placement = game.placements.filter(inView).findLast(changed);
  if (!placement) return null;
  const { outcome, label } = standing(placement);
  if (
    game.phase === "playing" &&
    !placement.challenge &&
    !placement.danger &&
    outcome !== "yes" &&
    placement.ruling === null &&
    placement.picture
  ) {
    const reason = placement.judgement?.traits.find((trait) => trait.verdict === outcome)?.reason;
    const words = h(".words", h("h2", placement.player), h("p", reason ?? placement.note ?? label));
    show(playerOf(game, placement.player), objectPicture(placement), words, verdictStamp(outcome, label));
  }
  return outcome;
}

function newObject(game, before, concerns) {
  return game.placements.some(({ id, player }) => concerns(player) && !placementOf(before, id)) && "placed";
}
