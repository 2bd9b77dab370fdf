"""Players who do anything, legal or not, with a leaning towards what moves the game on."""

from engine import Card, Level, Outcome, Phase, Tier
from engine import actions as a

TIERS, OUTCOMES = tuple(Tier), tuple(Outcome)
TYPED = tuple(Card(None, tier, text) for tier in Tier for text in ("rond", "B + bleu"))
GUESSED = Card(None, Tier.YELLOW, "B + bleu", tier_known=False)


def any_choices(random):
    """What a player may be given to make the game fair."""
    return {
        "level": random.choice(list(Level)),
        "head_start": random.randint(0, 4),
        "reads": random.random() < 0.7,
        "pile": random.choice((None, *TIERS)),
    }


def any_action(game, deck, random):
    state, pick = game.state, random.choice
    if random.random() < 0.55:
        return likely_action(state, random)
    player, tier, accept = pick(state.seats).player, pick(TIERS), random.random() < 0.5
    card = pick(pick((deck.cards, deck.cards[:2], (*TYPED, GUESSED, GUESSED))))
    ids = [placement.id for placement in state.placements] or ["none"]
    placement = pick(pick((ids, ids[-2:])))

    def maybe(value):
        return pick((value, None))

    return pick(
        (
            lambda: a.Draw(player, tier, maybe(maybe(card))),
            lambda: a.ChoosePile(player, tier),
            lambda: a.Place(player, maybe(card)),
            lambda: a.MovePawn(player, maybe(random.randrange(5))),
            lambda: a.Discard(player),
            lambda: a.CallChallenge(maybe(player), maybe(tier)),
            lambda: a.StartChallenge(maybe(card)),
            lambda: a.NameChallengeCard(card, maybe(card.tier)),
            lambda: a.Bring(player),
            lambda: a.Bring(player, line=tier, laid=game.entries[-1].at - random.randrange(30)),
            lambda: a.PointOutLateness((placement,), (player,) * accept),
            lambda: a.SetLanguage(pick(("fr", "en"))),
            lambda: a.AwardChallenge(maybe(player), maybe(tier)),
            lambda: pick((a.CheckHourglass(), a.PauseHourglass(), a.ResumeHourglass(maybe(10)))),
            lambda: a.Judge(placement, pick(OUTCOMES), maybe(placement)),
            lambda: a.PointOutReuse(placement, pick(ids)),
            lambda: a.PointOutDanger(placement, "knife"),
            lambda: a.Plead(placement, "cuillère"),
            lambda: a.Plead(placement, picture=f"picture {len(game.entries)}"),
            lambda: a.Dispute(placement, player),
            lambda: a.Vote(placement, player, accept),
            lambda: a.Rule(placement, accept),
            lambda: a.LeaveToCamera(maybe(placement)),
            lambda: a.AddObject(player, maybe(card)),
            lambda: a.RemoveObject(placement),
            lambda: a.NameCard(placement, card) if accept else a.NameCard(placement, tier=tier),
            lambda: a.Reassign(placement, player, accept),
            lambda: a.Undo(maybe(pick(game.entries[-8:]).id)),
            lambda: pick((a.Start(), a.ResumeGame(), a.Close(), maybe(a.EndGame()) or a.ResumeGame())),
            lambda: a.DeclarePawn(player, maybe(random.randrange(19))),
            lambda: a.DeclareDiscards(player, random.randrange(3)),
        )
    )()


def likely_action(state, random):
    """Never the Fin button: a game that only takes these must end by its own rules."""
    if state.phase is Phase.READY:
        return a.Start()
    if state.awaiting_verdict and random.random() < 0.7:
        return a.Judge(random.choice(state.awaiting_verdict).id, random.choice((*OUTCOMES, Outcome.YES, Outcome.YES)))
    if state.ending:
        return a.LeaveToCamera() if state.unsettled else a.Close()
    seat = random.choice(state.seats)
    if state.timer:
        hunt = (a.Place(seat.player), a.Place(seat.player), a.Discard(seat.player), a.CheckHourglass())
        return a.ResumeHourglass() if state.timer.deadline is None else random.choice(hunt)
    if challenge := state.challenge:
        if challenge.stage == "called":
            return random.choice((a.StartChallenge(), a.StartChallenge(), a.AwardChallenge(None)))
        rulings = [a.Rule(it.id, random.random() < 0.5) for it in state.attempts(challenge.line) if not it.is_settled]
        return random.choice((a.Bring(seat.player), a.CheckHourglass(), *rulings[:1]))
    moving = {it.id for it in state.placements if it.counts and not it.held_back}
    if mover := next((it for it in state.seats if it.may_move_for in moving and random.random() < 0.8), None):
        return a.MovePawn(mover.player)
    if seat.hand:
        return a.Place(seat.player)
    return a.Draw(seat.player, random.choice(state.drawable(seat.player) or TIERS))
