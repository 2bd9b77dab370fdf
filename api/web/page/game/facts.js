// Small questions about a game, as the server describes it.

import { status } from "../core/status.js";
import { t } from "../core/text.js";

export const playerOf = (game, name) => game.players.find((player) => player.name === name);
export const placementOf = (game, id) => game?.placements.find((placement) => placement.id === id);
export const accountOf = (game, name) => game.ledger.accounts.find((account) => account.player === name);
export const cardOf = (placement) => placement.card ?? { tier: placement.tier };
export const isOver = (challenge) => ["won", "lost"].includes(challenge.stage);
export const hasStopped = (game) => ["counting", "closed"].includes(game.phase);
export const usesWebcam = (game) => game.webcam && game.current && status.isHost;
export const usesLaptop = (game) => game.laptop && status.isHost;
export const cannotJudge = () => status.app.model.status === "failed";
export const signed = (squares) => (squares < 0 ? `−${-squares}` : `+${squares}`);

/** The objects that count for `player`, or for everybody if no player is given. */
export const haulOf = (game, player) => game.placements.filter((it) => it.counts && (!player || it.player === player));

/** The square to display. During the final count it is the current step's, so that the result is not revealed early. */
export const shownSquare = ({ count }, { name, square }) => (count?.squares ? count.squares[name] : square);

export const objectName = (placement) => placement.claimed_name ?? placement.judgement?.object?.name ?? null;

/** The verdict to display, or `null` if there is none. The players' ruling takes precedence over the camera's. */
export function standing(placement) {
  if (placement.secret) return null;
  if (placement.ruling !== null) {
    if (placement.contested) return { outcome: "unsure", label: t("standing.reopened") };
    return placement.ruling
      ? { outcome: "yes", label: t("outcome.accepted") }
      : { outcome: "no", label: t("outcome.refused") };
  }
  if (placement.after_the_finish && placement.disputed) return { outcome: "unsure", label: t("standing.after_finish") };
  if (placement.verdict !== "no" && !placement.awaiting) {
    if (placement.danger && placement.disputed) return { outcome: "unsure", label: t("danger.label") };
    if (placement.left_to_camera && !placement.stands) return { outcome: "no", label: t("standing.not_accepted") };
    if (placement.same_card_as) return { outcome: "unsure", label: t("standing.card_twice") };
    if (placement.needs_consent && placement.disputed) return { outcome: "unsure", label: t("standing.new_picture") };
  }
  if (placement.same_object_as && placement.disputed && placement.stands && !placement.awaiting) {
    return { outcome: "unsure", label: t("outcome.used_twice") };
  }
  if (placement.awaiting && cannotJudge()) return { outcome: "waiting", label: t("outcome.not_judged") };
  const outcome = placement.awaiting ? "waiting" : placement.verdict;
  return outcome && { outcome, label: t(`outcome.${outcome}`) };
}

/** Whether the camera has finished and the players must decide. An uncontested "no" needs no decision. */
export const needsTheTable = ({ disputed, awaiting, verdict, contested }) =>
  disputed && !awaiting && (verdict !== "no" || contested);

/** The line of the next challenge to call, if one is left. */
export const nextLine = ({ board, challenges }) =>
  Object.keys(board.lines).find((line) => challenges.every((challenge) => challenge.line !== line));

/** What a photo taken at this moment is for. Record it first, since a challenge may begin or end while taking it. */
export const purposeOf = ({ challenge }) => (challenge?.stage === "running" ? challenge.line : "card");
