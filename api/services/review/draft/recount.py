"""Keeping a draft's game and its final count in step: a fix changes that count, and what the table said there stays."""

import hashlib
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

from api.services.common.errors import NotFound
from api.services.game.counted import CountedObject, count_again, count_objects
from api.services.game.games import Games
from api.services.game.live_game import OWN_ID, LiveGame
from api.services.review.draft.counting import counted_objects, seated
from api.services.review.draft.spots import SAME_PLACE_FROM, Laid, Spot
from api.storage.review_draft import Count, CountedSpot, Draft, DraftStore
from engine.cards.words import Language
from engine.game import actions
from engine.game.errors import InvalidRecord
from engine.game.pieces import Placement
from engine.problem import Problem
from verifier.imaging.geometry import Box


@dataclass(frozen=True, eq=False)
class _Earlier:
    count: Count
    live: LiveGame


@dataclass(frozen=True, eq=False)
class _Link:
    """An object that counts now, and what an earlier count was told of it."""

    spot: Spot
    now: CountedSpot
    earlier: _Earlier | None = None
    before: CountedSpot | None = None

    @property
    def placement(self) -> Placement | None:
        return self.earlier.live.state.find(self.before.placement) if self.earlier and self.before else None


class Recount:
    """One game of the draft, held against the counts that its photos have been in."""

    def __init__(
        self, games: Games, draft: Draft, everything: Sequence[Laid], number: int, language: Language, deck: str | None
    ) -> None:
        self.photos = [laid for laid in everything if laid.game == number]
        self.players = seated(draft, everything, self.photos)
        self._games, self._draft, self._language, self._deck = games, draft, language, deck
        self._ids = tuple(laid.photo.id for laid in self.photos)
        self._opened = list(_opened(games, draft.counts))
        earlier = [it for it in self._opened if set(it.count.photos) & set(self._ids)]
        self._own = _owners(self._opened, everything).get(number) if earlier else None
        self._others = [it for it in earlier if it is not self._own]
        elsewhere = {laid.photo.id for laid in everything} - set(self._ids)
        self._absorbed = [it for it in self._others if not elsewhere & set(it.count.photos)]
        self._links = _linked(self.photos, [*filter(None, [self._own]), *self._others])

    @property
    def is_counted(self) -> bool:
        """Whether its count has every fix."""
        if self._own is None or self._absorbed or not all(laid.reading for laid in self.photos):
            return False
        live, seats = self._own.live, tuple((player, player) for player in self.players)
        is_same_game = (live.state.setup.language, live.options.deck) == (self._language, self._deck)
        is_same_table = self._own.count.seats == seats and bool(live.state.ending)
        unchanged = [link for link in self._links if not self._has_changed(link)]
        return is_same_game and is_same_table and len(unchanged) == len(self._links) == len(self._own.count.spots)

    @property
    def reopens(self) -> bool:
        """Whether counting it would change a game that has a winner."""
        touched = filter(None, [self._own, *self._absorbed])
        return not self.is_counted and any(it.live.state.result for it in touched)

    def count(self, store: DraftStore) -> tuple[str, Draft]:
        """The game's id, and the draft that remembers it."""
        own = self._own
        if own and self.is_counted:
            return own.live.id, self._draft
        changed = [link for link in self._links if self._has_changed(link)]
        pictured = counted_objects(self.photos, [link.spot for link in changed], store)
        added = {link.spot: self._merged(link, pictured[link.spot]) for link in changed}
        placements = {link.spot: link.before.placement for link in self._links if link.before}
        placements |= {spot: it.id for spot, it in added.items()}
        spots = tuple(replace(link.now, placement=placements[link.spot]) for link in self._links)
        seats = [(dict(it.count.seats).get(seat.player), seat) for it in self._absorbed for seat in it.live.state.seats]
        pawns = {name: seat.declared_pawn for name, seat in seats if name and seat.declared_pawn is not None}
        discards = {name: seat.discards for name, seat in seats if name and seat.discards}
        players, objects = self.players, list(added.values())
        if own:
            game_id, removed = own.live.id, {it.placement for it in own.count.spots} - {it.placement for it in spots}
            count_again(
                self._games,
                own.live,
                players,
                self._language,
                self._deck,
                renamed=dict(own.count.seats),
                removed=removed,
                added=objects,
                pawns=pawns,
                discards=discards,
            )
        else:
            game_id = count_objects(self._games, players, self._language, objects, pawns, discards, self._deck)
        for it in self._absorbed:
            self._games.delete(it.live.id)
        revision = own.count.revision + 1 if own else 0
        count = Count(game_id, self._ids, tuple((it, it) for it in players), spots, revision)
        gone = {game_id, *(it.live.id for it in self._absorbed)}
        kept = (it.count for it in self._opened if it.live.id not in gone)
        return game_id, replace(self._draft, counts=(*kept, count))

    def _has_changed(self, link: _Link) -> bool:
        before, now = link.before, link.now
        if before is None or self._own is None or link.earlier is not self._own:
            return True
        if replace(before, placement="", place=now.place, lesson=now.lesson) != now:
            return True
        # A lesson has the object judged anew, but reopens no finished game, and brings back nothing that was removed.
        return before.lesson != now.lesson and link.placement is not None and not self._own.live.state.result

    def _merged(self, link: _Link, counted: CountedObject) -> CountedObject:
        """What the review has changed is the later word. In all else, the count's own corrections stand."""
        now, before, placement = link.now, link.before, link.placement
        if self._own:  # the same id again, should the draft fail to be saved after the count was
            digest = _digest(self._own.count.revision, now.photo, link.spot.finding.number, now.place)
            counted = replace(counted, id=OWN_ID + digest)
        if not (link.earlier and before and placement):
            return counted
        owner = dict(link.earlier.count.seats).get(placement.player)
        if before.player == now.player and owner in self.players:
            counted = replace(counted, player=str(owner))
        if (before.card, before.tier) == (now.card, now.tier):
            counted = replace(counted, card=placement.card, tier=None if placement.card else placement.tier)
        if before.name == now.name:
            counted = replace(counted, claimed_name=placement.claimed_name)
        is_same_question = (counted.card and counted.card.text) == (placement.card and placement.card.text)
        return replace(counted, ruling=placement.ruling if is_same_question else None)


def with_counts_of_version_1(draft: Draft, games: Games) -> Draft:
    """That version noted only its games' ids, but their pictures name their photos. A photo's last count is kept."""
    counts: list[Count] = []
    for _, game_id in reversed(draft.counted):
        with suppress(Problem):
            live = games.get(game_id)
            spots = tuple(_spots_of_version_1(live))
            photos = tuple(dict.fromkeys(spot.photo for spot in spots))
            if not any(set(photos) & set(later.photos) for later in counts):
                counts.append(Count(game_id, photos, tuple((it.player, it.player) for it in live.state.seats), spots))
    return replace(draft, counts=(*draft.counts, *counts), counted=())


def _spots_of_version_1(live: LiveGame) -> Iterator[CountedSpot]:
    photo = ""
    for entry in live.game.entries:
        if isinstance(it := entry.action, actions.AddObject) and entry.at == live.game.entries[0].at:
            photo = (it.picture and live.pictures[it.picture].scene) or photo
            yield CountedSpot(entry.id, photo, None, None, it.player, it.card, it.tier, it.claimed_name)


def _opened(games: Games, counts: Sequence[Count]) -> Iterator[_Earlier]:
    for count in counts:
        with suppress(NotFound, InvalidRecord):  # deleted from the past games, or damaged
            yield _Earlier(count, games.get(count.game))


def _owners(counts: Sequence[_Earlier], everything: Sequence[Laid]) -> dict[int, _Earlier]:
    """Photos may have been regrouped since: each count goes to the game that has most of its photos."""
    shared = Counter(
        (laid.game, at) for at, it in enumerate(counts) for laid in everything if laid.photo.id in it.count.photos
    )
    owners: dict[int, _Earlier] = {}
    for (game, at), _ in shared.most_common():
        if game not in owners and counts[at] not in owners.values():
            owners[game] = counts[at]
    return owners


def _linked(photos: Sequence[Laid], counts: Sequence[_Earlier]) -> list[_Link]:
    unused = [(earlier, before) for earlier in counts for before in earlier.count.spots]
    links = []
    for laid in photos:
        for spot in (spot for spot in laid.spots if spot.counts):
            now = _as_counted(laid, spot)
            best = max(unused, key=lambda it: _likeness(it[1], now), default=None)
            if best and _likeness(best[1], now) >= SAME_PLACE_FROM:
                unused = [it for it in unused if it is not best]
                earlier, before = best
                known = before if before.place else replace(before, area=now.area, lesson=now.lesson)
                links.append(_Link(spot, now, earlier, known))
            else:
                links.append(_Link(spot, now))
    return links


def _as_counted(laid: Laid, spot: Spot) -> CountedSpot:
    fix, finding, lesson = spot.fix, spot.finding, spot.observation and spot.observation.lesson
    place, taught = fix.anchor or fix.area, _digest(lesson) if lesson else ""
    return CountedSpot("", laid.photo.id, place, fix.area, finding.player, spot.card, finding.tier, fix.name, taught)


def _likeness(before: CountedSpot, now: CountedSpot) -> float:
    if before.photo != now.photo:
        return 0
    if before.place and now.place:
        return Box(*before.place).overlap(Box(*now.place))
    return float((before.card and before.card.text) == (now.card and now.card.text))


def _digest(*values: object) -> str:
    return hashlib.sha256(repr(values).encode()).hexdigest()[:12]
