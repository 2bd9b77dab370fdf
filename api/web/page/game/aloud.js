// What is read aloud as a game goes on: new cards, challenges, warnings and verdicts.

import { onGame, status } from "../core/status.js";
import { counted, language, listed, t } from "../core/text.js";
import { hush, isAloud, speak } from "../core/voice.js";
import { iconButton } from "../parts/button.js";
import { hasStopped, placementOf, playerOf, standing } from "./facts.js";
import { remarkText } from "./halves.js";

/** `concerns(name)` says whose cards and objects this screen reads. Returns the function that stops listening. */
export function followAloud(concerns = () => true) {
  const stop = onGame((game, before) => {
    if (!game || !before) return;
    if (game.minds_danger && game.starts_at && !before.starts_at) speak(t("danger.before_start"));
    readChallenge(game, before);
    for (const { id, danger, player } of game.placements) {
      if (danger && concerns(player) && !placementOf(before, id)?.danger) speak(danger, game.language);
    }
    readVerdicts(game, before, concerns);
    readPairs(game, before);
    for (const player of holders(game).filter(({ name }) => game.hunt || concerns(name))) {
      const [card, former] = [player, playerOf(before, player.name)].map((it) => it?.hand?.card);
      const isNew = card?.id !== former?.id || before.phase !== "playing";
      if (game.phase === "playing" && card && isNew) readCard(player);
    }
  });
  return () => (stop(), hush());
}

// In a hunt all players hold the same card, so it is read only once.
const holders = ({ hunt, players }) => (hunt ? players.slice(0, 1) : players);

/** A button that reads a player's card aloud again. */
export function hearButton(player) {
  const hear = () => (hush(), readCard(player));
  return isAloud() && player.hand?.card && iconButton("voice", t("voice.again"), hear, { look: "small" });
}

function readCard({ name, hand }) {
  withCard(status.game.hunt ? "voice.card_alone" : "voice.card", hand.card, { player: name });
}

const forOne = (key) => (status.game.players.length === 1 ? `${key}_alone` : key);

// A card is in the game's language, which may not be the screen's.
function withCard(key, card, values = {}) {
  if (status.game.language !== language()) return speak(card.text.replace(" +", ","), status.game.language);
  const words = card.traits.map(({ text }) => (/^\p{L}$/u.test(text) ? t("voice.letter", { letter: text }) : text));
  speak(t(key, { ...values, card: listed(words) }));
}

function readChallenge({ challenge, challenges }, before) {
  const former = before.challenge?.line === challenge?.line ? before.challenge : null;
  if (challenge && !former) {
    hush();
    speak(t("voice.challenge"));
  }
  if (challenge?.card && challenge.card.text !== former?.card?.text) withCard("voice.challenge_card", challenge.card);
  const ended = !former && challenges.find(({ line }) => line === before.challenge?.line);
  if (ended) speak(ended.winner ? t("challenge.won", { player: ended.winner }) : t("challenge.nobody_won"));
}

// These remarks are not spoken: that nothing is held up, that it is blurred, or that it is already counted.
const UNSAID = ["nothing", "blurred", "counted"];

function readPairs({ count, halves }, before) {
  if (!status.isHost || count?.stage !== "pairs") return;
  const half = halves[count.turn];
  if (count.turn !== before.count?.turn) speak(t("count.turn_of", { player: count.turn }));
  if (half && half.number !== before.halves[count.turn]?.number && !UNSAID.includes(half.remark))
    speak(remarkText(half));
}

// In the final count, an object is read when its turn comes. A secret verdict has no standing, and is never read.
function readVerdicts(game, before, concerns) {
  for (const placement of game.placements) {
    const [outcome, former] = [placement, placementOf(before, placement.id)].map((it) => it && standing(it)?.outcome);
    const [isShown, wasShown] = [game, before].map(({ count }) => count?.beat?.id === placement.id);
    const isNews = hasStopped(game)
      ? status.isHost && isShown && (!wasShown || outcome !== former)
      : concerns(placement.player) && outcome !== former && !placement.won && !placement.danger;
    if (!isNews || !["yes", "no", "unsure"].includes(outcome)) continue;
    if (hasStopped(game)) hush();
    speak(t(forOne(`voice.${outcome}`), { player: placement.player }));
    const reason = placement.judgement?.traits.find(({ verdict }) => verdict === outcome)?.reason;
    if (outcome !== "yes" && placement.ruling === null) speak(reason, game.language);
    if (game.count?.stage === "pairs" && placement.stands)
      speak(counted("voice.score", game.count.squares[placement.player]));
  }
}
