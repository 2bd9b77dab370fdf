"""What the table agrees on before the starting signal: R1, R3, the variants, and what the rulebook leaves open."""

from dataclasses import dataclass, field, replace
from enum import StrEnum

from engine.cards.deck import Tier
from engine.cards.words import LANGUAGES, Language, fold
from engine.game.errors import IllegalAction
from engine.level import Level

MIN_PLAYERS, MAX_PLAYERS = 2, 6
TEAM_SIZE = 2
LINES = {Tier.GREEN: 5, Tier.YELLOW: 9, Tier.RED: 13}
"""R11: the first square beyond each line."""
FINISH = 16
MAX_HEAD_START = 4
"""In squares. This is short of the first line, so that a head start never calls a challenge."""

# These limits are not in the rulebook. They are far beyond any real game, and only catch typing mistakes.
MAX_NAME_LENGTH = 60
MAX_ROOMS_LENGTH = 500
MAX_NUMBER = 999
MAX_SECONDS = 3600


OMIT_IF_DEFAULT = {"omit_default": True}
"""Field metadata for a field added to an existing stored format: it is written only when it is not the default."""


class Mode(StrEnum):
    RACE = "race"
    HUNT = "hunt"
    """Not in the rulebook: everyone plays together against the clock, for one point per find."""


class Variant(StrEnum):
    STANDARD = "standard"
    GENTLE = "gentle"
    EXTREME = "extreme"


class Verdicts(StrEnum):
    CLASSIC = "classic"
    INSTANT = "instant"


class Cards(StrEnum):
    DEALT = "dealt"
    PAPER = "paper"


class Pawns(StrEnum):
    APP = "app"
    PLAYERS = "players"


@dataclass(frozen=True)
class Player:
    """Whoever owns a pawn: one person or, by R17, a team with its two `members`."""

    name: str
    colour: str = ""
    members: tuple[str, ...] = ()
    level: Level = field(default=Level.STANDARD, kw_only=True, metadata=OMIT_IF_DEFAULT)
    head_start: int = field(default=0, kw_only=True, metadata=OMIT_IF_DEFAULT)
    """The square on which the pawn starts. R14 adds it to the sum of the cards."""
    reads: bool = field(default=True, kw_only=True, metadata=OMIT_IF_DEFAULT)
    """Whether the player can read. One who cannot is dealt only pictured cards."""
    pile: Tier | None = field(default=None, kw_only=True, metadata=OMIT_IF_DEFAULT)
    """The pile for automatic draws, until the player chooses another. None means the easiest one allowed."""

    def __post_init__(self) -> None:
        check_range("head_start", self.head_start, 0, MAX_HEAD_START)
        for name in (self.name, *self.members):
            if not name.strip():
                raise IllegalAction("R1", "player_unnamed")
        for text in (self.name, self.colour, *self.members):
            check_length(text, MAX_NAME_LENGTH)
        if len(self.members) not in (0, TEAM_SIZE):
            raise IllegalAction("R17", "team_size", player=self.name)


@dataclass(frozen=True)
class HouseRules:
    """The rulebook leaves these open. The defaults are ours."""

    hourglass_seconds: int | None = 40
    """None when the players turn their own hourglass."""
    challenge_points: int | None = None
    """None for the card's own points."""
    keep_cards_in_challenge: bool = True
    card_in_hand_cost: int = 0
    gentle_red_challenge: Tier = Tier.YELLOW
    first_yellow_square: int = 5
    first_red_square: int = 9
    keep_scores_on_board: bool = False
    """Whether final scores are brought within 0 to 16."""
    hunt_seconds: int = field(default=180, kw_only=True, metadata=OMIT_IF_DEFAULT)

    def __post_init__(self) -> None:
        check_range("hunt_seconds", self.hunt_seconds, 1, MAX_SECONDS)
        if self.hourglass_seconds is not None:
            check_range("hourglass_seconds", self.hourglass_seconds, 1, MAX_SECONDS)
        if self.challenge_points is not None:
            check_range("challenge_points", self.challenge_points, 0, FINISH)
        check_range("card_in_hand_cost", self.card_in_hand_cost, 0, FINISH)
        check_range("first_yellow_square", self.first_yellow_square, 0, FINISH)
        check_range("first_red_square", self.first_red_square, self.first_yellow_square, FINISH)
        if self.gentle_red_challenge is Tier.RED:
            raise IllegalAction("R18", "gentle_no_red")


@dataclass(frozen=True)
class Setup:
    players: tuple[Player, ...]
    language: Language = "en"
    variant: Variant = Variant.STANDARD
    verdicts: Verdicts = Verdicts.CLASSIC
    cards: Cards = Cards.DEALT
    pawns: Pawns = Pawns.APP
    rooms: str = ""
    """R3: the rooms and cupboards in play, in the players' words."""
    house: HouseRules = field(default_factory=HouseRules)
    mode: Mode = field(default=Mode.RACE, kw_only=True, metadata=OMIT_IF_DEFAULT)
    auto_draw: bool = field(default=False, kw_only=True, metadata=OMIT_IF_DEFAULT)
    """Whether an empty hand is dealt a card at once. Always true in a hunt, and ignored with paper cards."""

    def __post_init__(self) -> None:
        if self.is_hunt:
            self._settle_hunt()
        elif not MIN_PLAYERS <= len(self.players) <= MAX_PLAYERS:
            raise IllegalAction("R1", "player_count", count=len(self.players))
        names = [name_key(player.name) for player in self.players]
        colours = [name_key(player.colour) for player in self.players]
        for player, name, colour in zip(self.players, names, colours, strict=True):
            if names.count(name) > 1:
                raise IllegalAction("R1", "player_twice", player=player.name)
            if colour and colours.count(colour) > 1:
                raise IllegalAction("R1", "pawn_colour_twice", colour=player.colour)
        if self.language not in LANGUAGES:
            raise IllegalAction("R3", "game_language", language=self.language)
        check_length(self.rooms, MAX_ROOMS_LENGTH)

    def _settle_hunt(self) -> None:
        """Forces the settings that a hunt needs: it has no board, and shows verdicts at once."""
        if not 1 <= len(self.players) <= MAX_PLAYERS:
            raise IllegalAction(None, "hunter_count", count=len(self.players))
        if self.cards is Cards.PAPER:
            raise IllegalAction(None, "hunt_is_dealt")
        settled = {
            "players": tuple(replace(player, head_start=0) for player in self.players),
            "variant": Variant.STANDARD if self.variant is Variant.EXTREME else self.variant,
            "verdicts": Verdicts.INSTANT,
            "pawns": Pawns.APP,
            "house": HouseRules(hunt_seconds=self.house.hunt_seconds),
            "auto_draw": True,
        }
        for name, value in settled.items():
            object.__setattr__(self, name, value)

    @property
    def is_hunt(self) -> bool:
        return self.mode is Mode.HUNT

    @property
    def minds_danger(self) -> bool:
        """Whether to flag dangerous objects: if a child plays, or in a hunt, whose players may never be set up."""
        return self.is_hunt or any(player.level is Level.CHILD or not player.reads for player in self.players)

    def player(self, name: str) -> Player:
        for player in self.players:
            if player.name == name:
                return player
        raise IllegalAction(None, "player_unknown", player=name)

    def dealt_as(self, name: str) -> Player:
        """The player whom cards are chosen for. Hunters share one card: the first holds it, at the easiest level."""
        player = self.player(name)
        if not self.is_hunt:
            return player
        level = min((it.level for it in self.players), key=list(Level).index)
        return replace(self.players[0], level=level, reads=all(it.reads for it in self.players))

    @property
    def tiers(self) -> tuple[Tier, ...]:
        """R18: a gentle game leaves the red cards in the box."""
        return (Tier.GREEN, Tier.YELLOW) if self.variant is Variant.GENTLE else tuple(Tier)

    def tiers_from(self, square: int, level: Level = Level.STANDARD) -> tuple[Tier, ...]:
        """R19: in the extreme variant, no card may be easier than the pawn's square. Children are exempt."""
        if self.variant is not Variant.EXTREME or level is Level.CHILD or square < self.house.first_yellow_square:
            return self.tiers
        return (Tier.YELLOW, Tier.RED) if square < self.house.first_red_square else (Tier.RED,)

    def challenge_tier(self, line: Tier) -> Tier:
        """R12: a card of the line's colour."""
        return line if line in self.tiers else self.house.gentle_red_challenge


def name_key(name: str) -> str:
    """A key under which "Léo" and "leo" are one player. Symbols count, so "Léo 🦊" and "Léo 🐻" are two."""
    return "".join(
        fold(character) or character
        for character in name
        if not (character.isspace() or character in "-'’." or "\u0300" <= character <= "\u036f")
    )


def check_length(text: str | None, limit: int) -> None:
    if text is not None and len(text) > limit:
        raise IllegalAction(None, "game_text_too_long", limit=limit)


def check_range(what: str, value: float, low: int, high: int) -> None:
    if not low <= value <= high:
        raise IllegalAction(None, "game_number_range", what=what, value=value, low=low, high=high)
