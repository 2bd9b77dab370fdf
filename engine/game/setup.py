"""What the table agrees on before the starting signal: R1, R3, the variants, and what the rulebook leaves open."""

from dataclasses import dataclass, field
from enum import StrEnum

from engine.cards.deck import Tier
from engine.cards.words import LANGUAGES, Language, fold
from engine.game.errors import IllegalAction

MIN_PLAYERS, MAX_PLAYERS = 2, 6
TEAM_SIZE = 2
LINES = {Tier.GREEN: 5, Tier.YELLOW: 9, Tier.RED: 13}
"""R11: the first square beyond each line."""
FINISH = 16

# Ours: far beyond any real game, they only keep slips of the keyboard off the screen.
MAX_NAME_LENGTH = 60
MAX_ROOMS_LENGTH = 500
MAX_NUMBER = 999
MAX_SECONDS = 3600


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

    def __post_init__(self) -> None:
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

    def __post_init__(self) -> None:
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

    def __post_init__(self) -> None:
        if not MIN_PLAYERS <= len(self.players) <= MAX_PLAYERS:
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

    @property
    def tiers(self) -> tuple[Tier, ...]:
        """R18: a gentle game leaves the red cards in the box."""
        return (Tier.GREEN, Tier.YELLOW) if self.variant is Variant.GENTLE else tuple(Tier)

    def tiers_from(self, square: int) -> tuple[Tier, ...]:
        """R19: on the extreme side, no card easier than the square."""
        if self.variant is not Variant.EXTREME or square < self.house.first_yellow_square:
            return self.tiers
        return (Tier.YELLOW, Tier.RED) if square < self.house.first_red_square else (Tier.RED,)

    def challenge_tier(self, line: Tier) -> Tier:
        """R12: a card of the line's colour."""
        return line if line in self.tiers else self.house.gentle_red_challenge


def name_key(name: str) -> str:
    """ "Léo" and "leo" are one player. Signs count, so that "Léo 🦊" and "Léo 🐻" are two."""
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
