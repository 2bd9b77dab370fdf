"""Adding each draft photo's objects to a final count, once. Later corrections are made in that game."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

from api.services.common.errors import NotFound
from api.services.common.pictures import NewPicture
from api.services.game.games import Games, coloured
from api.services.game.live_game import LiveGame, own_id
from api.services.review.draft.crops import picture_of
from api.services.review.draft.spots import PhotoContents, Spot
from api.storage.review_draft import Draft, DraftPhoto, DraftStore, Fix
from engine.cards.deck import Deck
from engine.cards.words import Language
from engine.game import actions
from engine.game.errors import InvalidRecord
from engine.game.game import Game
from engine.game.pieces import Placement
from engine.game.setup import MAX_PLAYERS, Cards, Pawns, Player, Setup
from verifier.imaging.decode import read_picture
from verifier.imaging.geometry import Rgb


def count_of(games: Games, photo: DraftPhoto) -> LiveGame | None:
    """The game that counts this photo, if any. The draft is saved first, so a crash or a full disk may have lost it."""
    with suppress(NotFound, InvalidRecord):
        live = games.get(photo.counted_in) if photo.counted_in else None
        placements = [fix.placement for fix in photo.fixes if fix.placement]
        return live if live and (not placements or any(map(live.game.entry, placements))) else None
    return None


def seated(draft: Draft, everything: Sequence[PhotoContents], game: Sequence[PhotoContents]) -> list[str]:
    """A game's players. One who has no photo or object is included only if the draft holds a single game."""
    counted = [seat.player for laid in game if laid.count for seat in laid.count.state.seats]
    owners = {laid.photo.player for laid in game} | {spot.finding.player for laid in game for spot in laid.spots}
    is_alone = len(game) == len(everything) and len(draft.players) <= MAX_PLAYERS
    return list(dict.fromkeys((*counted, *(player for player in draft.players if is_alone or player in owners))))


def is_counted(game: Sequence[PhotoContents], players: Sequence[str]) -> bool:
    """Whether the game's count has every photo and every player."""
    return all(laid.count and len(laid.count.state.seats) == len(players) for laid in game)


class Mend:
    """A batch of changes to a count from photos, which is applied atomically."""

    def __init__(self, game: Game, now: float) -> None:
        self.game, self.pictures = game, list[NewPicture]()
        self._now = now

    @classmethod
    def new_count(cls, players: Sequence[str], language: Language, now: float) -> "Mend":
        setup = Setup(coloured([Player(name) for name in players]), language, cards=Cards.PAPER, pawns=Pawns.PLAYERS)
        mend = cls(Game.new(setup, at=now), now)
        mend.arrange(actions.EndGame())
        return mend

    def correct(self, action: actions.Action) -> None:
        """Plays an action as if the table had made it in the count, where it can be undone."""
        self.game = self.game.play(action, id=own_id(), at=self._now)

    def arrange(self, action: actions.Action, action_id: str | None = None) -> None:
        """Plays an action that the draft also records. It gets the first entry's time, so undo never offers it."""
        self.game = self.game.play(action, id=action_id or own_id(), at=self.game.entries[0].at)

    def reopen(self) -> None:
        if self.game.state.result:
            self.arrange(actions.Undo())

    def seat(self, players: Iterable[str]) -> None:
        for name in players:
            if all(seat.player != name for seat in self.game.state.seats):
                self.arrange(
                    actions.AddPlayer(name, coloured([*self.game.state.setup.players, Player(name)])[-1].colour)
                )

    def set_cards(self, language: Language, deck: Deck) -> None:
        numbers = {it.card.id for it in self.game.state.placements if it.card}
        self.arrange(actions.SetLanguage(language, tuple(card for card in deck.cards if card.id in numbers)))

    def hand_over(self, laid: PhotoContents, store: DraftStore, game_id: str) -> DraftPhoto:
        """Adds the photo's objects to the count. Returns the photo, with fixes that name the new placements."""
        rgb = read_picture(store.photo(laid.photo.id)).rgb if any(spot.counts for spot in laid.spots) else None
        fixes = [
            self.add(spot, laid.photo, rgb) if rgb is not None and spot.counts else replace(spot.fix, placement=None)
            for spot in laid.spots
        ]
        return replace(laid.photo, fixes=tuple(fixes), counted_in=game_id)

    def add(self, spot: Spot, photo: DraftPhoto, rgb: Rgb) -> Fix:
        """Adds one object to the count. Returns its fix, which names the new placement."""
        player, picture, placement = spot.finding.player, picture_of(spot, photo, rgb), own_id()
        assert player
        tier = None if spot.card else spot.finding.tier  # with a card, a tier would make a guessed colour look known
        self.seat([player])
        self.arrange(
            actions.AddObject(player, spot.card, tier, picture.id if picture else None, spot.fix.name), placement
        )
        if spot.fix.ruling is not None:
            self.arrange(actions.Rule(placement, spot.fix.ruling))
        self.pictures += filter(None, [picture])
        return replace(spot.fix, placement=placement, lesson=spot.lesson)

    def apply(self, placement: Placement, said: dict[str, Any]) -> None:
        """`said` has any of a fix's `counts`, `card`, `player` and `name`."""
        if said.get("counts") is False:
            self.correct(actions.RemoveObject(placement.id))
            return
        if card := said.get("card"):
            self.correct(actions.NameCard(placement.id, card))
        if (player := said.get("player")) not in (None, placement.player):
            self.seat([player])
            self.correct(actions.Reassign(placement.id, player, keep_card=True))
        if said.get("name", placement.claimed_name) != placement.claimed_name:
            self.correct(actions.Plead(placement.id, said["name"] or ""))

    def relearn(self, laid: PhotoContents) -> DraftPhoto:
        """Has each object judged again if its lesson has changed, unless the table has ruled on it."""
        lessons = {spot.fix.placement: spot.lesson for spot in laid.spots if spot.observation}
        fixes = []
        for fix in laid.photo.fixes:
            lesson, placement = lessons.get(fix.placement, fix.lesson), self.game.state.find(fix.placement or "")
            if placement and placement.ruling is None and lesson != fix.lesson:
                self.arrange(actions.Plead(placement.id))
            fixes.append(replace(fix, lesson=lesson))
        return replace(laid.photo, fixes=tuple(fixes))
