"""Request and response bodies. These models check only the shape of the data; the engine checks the rules."""

from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field

from api.services.game import final_count
from engine.cards.deck import Tier
from engine.cards.traits import MAX_CARD_LENGTH
from engine.cards.words import Language, visible
from engine.game.errors import IllegalAction
from engine.game.records import from_record
from engine.game.setup import (
    MAX_HEAD_START,
    MAX_NAME_LENGTH,
    MAX_ROOMS_LENGTH,
    Cards,
    HouseRules,
    Mode,
    Pawns,
    Player,
    Setup,
    Variant,
    Verdicts,
)
from engine.level import Level
from engine.problem import Problem
from verifier.track.zones import Zones

ACTION_ID = r"^[\w.:-]{1,64}$"


Name = Annotated[str, Field(max_length=MAX_NAME_LENGTH), AfterValidator(visible)]
Moment = Annotated[float, Field(allow_inf_nan=False)]
Share = Annotated[float, Field(ge=0, le=1)]
Outline = Annotated[tuple[tuple[Share, Share], ...], Field(max_length=32)]


class NewPlayer(BaseModel):
    name: Name
    colour: Name = ""
    members: tuple[Name, ...] = Field((), description="The two members of a team.")
    level: Level = Level.STANDARD
    head_start: int = Field(0, strict=True, description=f"The square on which the pawn starts, 0 to {MAX_HEAD_START}.")
    reads: bool = Field(True, description="If not, only pictured cards are dealt to them.")
    pile: Tier | None = Field(None, description="Where their cards come from with `auto_draw`.")


class NewGame(BaseModel):
    players: list[Annotated[NewPlayer, BeforeValidator(lambda it: {"name": it} if isinstance(it, str) else it)]] = (
        Field(
            description="Two to six, or from one in a hunt. A plain name will do for each.", examples=[["Gina", "Léo"]]
        )
    )
    language: Language | None = Field(None, description="The app's, if left out.")
    variant: Variant = Variant.STANDARD
    verdicts: Verdicts = Verdicts.CLASSIC
    cards: Cards = Cards.DEALT
    pawns: Pawns = Pawns.APP
    rooms: str = Field("", max_length=MAX_ROOMS_LENGTH)
    house: dict[str, Any] = Field({}, description="House rules, such as `hourglass_seconds`.")
    deck: Name | None = None
    webcam: bool = True
    laptop: bool = Field(False, description="Objects are shown to the laptop's own camera.")
    shown: bool = Field(False, description="It was played with the box, and opens at its count: each pair is shown.")
    mode: Mode = Mode.RACE
    auto_draw: bool = Field(False, description="Whether the next dealt card comes by itself.")
    first_card: str | None = Field(None, max_length=MAX_CARD_LENGTH, description="Put on top of its pile, if there.")

    def setup(self, language: Language) -> Setup:
        try:
            players = tuple(Player(**dict(player)) for player in self.players)
            choices = self.variant, self.verdicts, self.cards, self.pawns, self.rooms
            house = from_record(HouseRules, self.house)
            if self.shown:
                return Setup(players, self.language or language, cards=Cards.PAPER, pawns=Pawns.PLAYERS, house=house)
            return Setup(players, self.language or language, *choices, house, mode=self.mode, auto_draw=self.auto_draw)
        except IllegalAction as error:  # in a set-up this is a bad value (422), not a forbidden move (409)
            raise Problem(error.code, **error.values) from None


class ShownPlayer(BaseModel):
    name: str
    colour: str
    square: int


class ShownGame(BaseModel):
    """The keys that scripts may rely on. The others are for the page."""

    model_config = ConfigDict(extra="allow")
    id: str
    language: Language
    phase: Literal["ready", "playing", "challenge", "counting", "closed"]
    players: list[ShownPlayer]
    standings: list[dict[str, Any]] | None = Field(description="From the final count on: `player` and `points`.")
    winners: list[str] | None


class Move(BaseModel):
    """An engine action. The fields of its type are given alongside these common ones."""

    model_config = ConfigDict(extra="allow")
    id: str | None = Field(None, pattern=ACTION_ID, description="The same on a retry, so that it counts once.")
    type: str
    since: int = Field(0, description="A version that the caller has. Placements unchanged since then come as ids.")


class Countdown(BaseModel):
    seconds: float = Field(3, ge=0, le=60)


class Who(BaseModel):
    player: Name


class Adoption(Who):
    occasion: dict[str, Any] | None = None


class CountMove(BaseModel):
    move: final_count.Move
    step: int | None = Field(None, description="That of the count on the screen. A stale `next` or `back` is refused.")
    placement: str | None = Field(None, max_length=64)
    player: Name | None = None


class ShowingBody(BaseModel):
    placement: str | None = Field(None, max_length=64)
    awaits: Literal["object", "card"] = "object"


class Press(BaseModel):
    at: Moment | None = None


class LessonBody(BaseModel):
    name: Name | None = None
    colour: Name | None = None
    properties: dict[str, bool] = Field({}, max_length=8)


class CameraChoice(BaseModel):
    source: Annotated[str, Field(max_length=500), BeforeValidator(lambda it: str(it) if type(it) is int else it)]
    backend: Name | None = None


class DrawnZones(BaseModel):
    seats: Annotated[tuple[Outline, ...], Field(max_length=6)] | None = None
    ignored: tuple[Outline, ...] = Field((), max_length=12)

    def zones(self) -> Zones:
        return Zones(self.seats or (), self.ignored)


class Pause(BaseModel):
    paused: bool


class Switch(BaseModel):
    on: bool


class GivenSeats(BaseModel):
    seats: list[Name] = Field(max_length=6)
