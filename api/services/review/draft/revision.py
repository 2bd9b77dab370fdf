"""One change to the draft, with what it means for the final counts that its photos are in."""

from collections.abc import Callable, Collection, Sequence
from contextlib import ExitStack
from dataclasses import replace
from functools import partial
from typing import Any

from api.services.common.errors import Conflict
from api.services.game import running_order
from api.services.game.games import Games, new_game_id
from api.services.game.live_game import LiveGame, Options
from api.services.review.draft.counting import Mend, count_of, is_counted
from api.services.review.draft.spots import PhotoContents, Spot, taken_back
from api.storage.review_draft import Draft, DraftPhoto, DraftStore, Fix
from engine.cards.deck import Deck
from engine.cards.words import Language
from engine.game import actions
from engine.game.setup import MIN_PLAYERS
from verifier.imaging.decode import read_picture

REOPENS, NEW_COUNT, PHOTOS_MISSING = "review_reopens", "review_new_count", "review_photos_missing"
"""The codes of refusals that the table can override by confirming."""


class Revision(ExitStack):
    """A context manager that holds the lock of each game that it changes. Save `draft`, then call `commit`."""

    def __init__(self, games: Games, store: DraftStore, draft: Draft, confirmed: Collection[str]) -> None:
        super().__init__()
        self.draft = draft
        self._games, self._store, self._confirmed = games, store, confirmed
        self._mends: dict[LiveGame, Mend] = {}
        self._afterwards: list[Callable[[], object]] = []
        self._cards: tuple[str | None, Deck] | None = None

    def commit(self) -> None:
        for live, mend in self._mends.items():
            if mend.game is not live.game:
                live.advance(mend.game, mend.pictures, cards=self._cards)
        for step in self._afterwards:
            step()

    def put(self, photo: DraftPhoto) -> None:
        self.draft = replace(self.draft, photos=tuple(photo if it.id == photo.id else it for it in self.draft.photos))

    def count(self, game: Sequence[PhotoContents], players: Sequence[str], language: Language, deck: str | None) -> str:
        """Creates or updates a game's count, and returns its id. A game being played keeps the camera and phones."""
        live, late = next((laid.count for laid in game if laid.count), None), [it for it in game if not it.count]
        if live and live.state.result and is_counted(game, players):
            return live.id
        self._require_whole(late, players)
        mend = self._mend(live) if live else Mend.new_count(players, language, self._games.clock())
        game_id = live.id if live else new_game_id()
        mend.seat(players)
        for laid in game:
            self.put(mend.relearn(laid) if laid.count else mend.hand_over(laid, self._store, game_id))
        if live is None:
            options, cards = Options("review", deck, webcam=False), self._games.decks.load(deck, language)
            self._afterwards.append(partial(self._games.keep, mend.game, options, cards, mend.pictures, game_id))
        elif not is_counted(game, players):
            self._afterwards.append(partial(_restart, live))
        return game_id

    def mend_spot(self, laid: PhotoContents, old: Fix, said: dict[str, Any], mended: Spot) -> Fix:
        """The fix to keep for an object of a counted photo. `mended` is how it would be with what was `said`."""
        assert laid.count
        mend = self._mend(laid.count)
        placement = mend.game.state.find(old.placement or "")
        if placement and "area" not in said:
            mend.apply(placement, said)
            return mended.fix
        if placement:  # it needs another picture
            mend.arrange(actions.RemoveObject(placement.id))
        if not mended.counts:
            return mended.fix
        if not mended.finding.player:
            raise Conflict("review_photo_unowned", photo=laid.photo.name)
        return mend.add(mended, laid.photo, read_picture(self._store.photo(laid.photo.id)).rgb)

    def give(self, photo: DraftPhoto, player: str | None) -> None:
        """Gives a photo to a player. An object in it that was given to someone else stays theirs."""
        live = count_of(self._games, photo)
        if live and player is None:
            photo = self.withdraw(photo)
        elif live and player != photo.player:
            mend = self._mend(live)
            for placement in filter(None, (mend.game.state.find(fix.placement or "") for fix in photo.fixes)):
                if player and placement.player == photo.player:
                    mend.seat([player])
                    mend.arrange(actions.Reassign(placement.id, player, keep_card=True))
        self.put(replace(photo, player=player))

    def withdraw(self, photo: DraftPhoto) -> DraftPhoto:
        """Takes the photo's objects out of its count, if it is in one."""
        if (live := count_of(self._games, photo)) is None:
            return photo
        mend = self._mend(live)
        self.put(withdrawn := taken_back(photo, mend.game.state))
        for placement in filter(None, (mend.game.state.find(fix.placement or "") for fix in photo.fixes)):
            mend.arrange(actions.RemoveObject(placement.id))
        return withdrawn

    def give_up(self, live: LiveGame) -> None:
        """Detaches a count's photos, so that they make a new count. The old one stays among the past games."""
        self._require(NEW_COUNT)
        for photo in self._photos_of(live):
            self.put(taken_back(photo, live.state))

    def rename(self, old: str, new: str | None) -> None:
        """If `new` is None the player is removed, and photos with their objects must be counted again."""
        for live in self.counts:
            if new == old or all(seat.player != old for seat in live.state.seats):
                continue
            if new:
                self._rename_in(live, old, new)
            elif len(live.state.seats) == MIN_PLAYERS:
                self.give_up(live)
            else:
                theirs = {placement.id for placement in live.state.cards_of(old)}
                for photo in self._photos_of(live):
                    if photo.player == old or any(fix.placement in theirs for fix in photo.fixes):
                        self.withdraw(photo)
                self._mend(live).arrange(actions.RemovePlayer(old))

    def set_cards(self, language: Language, deck: str | None) -> None:
        self._cards = deck, self._games.decks.load(deck, language)
        self.draft = replace(self.draft, language=language, deck=deck)
        for live in self.counts:
            if (live.state.setup.language, live.options.deck) != (language, deck):
                self._mend(live).set_cards(language, self._cards[1])

    @property
    def counts(self) -> list[LiveGame]:
        return list(dict.fromkeys(filter(None, (count_of(self._games, photo) for photo in self.draft.photos))))

    def _rename_in(self, live: LiveGame, old: str, new: str) -> None:
        """Renaming changes no score, so a finished game stays finished."""
        mend = self._mend(live, is_harmless=True)
        mend.arrange(actions.RenamePlayer(old, new))
        if live.state.result:
            mend.correct(actions.Close())

    def _require_whole(self, late: Sequence[PhotoContents], players: Sequence[str]) -> None:
        for laid in late:
            if laid.reading is None:
                raise Conflict("review_still_reading")
            if any(spot.counts and not spot.finding.player for spot in laid.spots):
                raise Conflict("review_photo_unowned", photo=laid.photo.name)
        elsewhere = {photo.player for photo in self.draft.photos} - {None, *players}
        missing = [it for it in self.draft.missing if it.player not in elsewhere]
        unread = [laid.photo.name for laid in late if laid.reading and laid.reading.problem]
        if names := [*(it.name for it in missing), *unread]:
            self._require(PHOTOS_MISSING, photos=", ".join(names))
            self.draft = replace(self.draft, missing=tuple(it for it in self.draft.missing if it not in missing))

    def _mend(self, live: LiveGame, is_harmless: bool = False) -> Mend:
        if live not in self._mends:
            self.enter_context(live.lock)
            if live.state.result and not is_harmless:
                self._require(REOPENS)
            self._mends[live] = Mend(live.game, self._games.clock())
            self._mends[live].reopen()
        return self._mends[live]

    def _photos_of(self, live: LiveGame) -> list[DraftPhoto]:
        return [photo for photo in self.draft.photos if count_of(self._games, photo) is live]

    def _require(self, confirmation: str, **values: object) -> None:
        if confirmation not in self._confirmed:
            raise Conflict(confirmation, **values)


def _restart(live: LiveGame) -> None:
    if live.cursor:
        live.move_cursor(running_order.restarted(live.state, live.cursor))
