"""The app's one camera: choosing it, its zones, its preview and its frozen frames."""

import re
import secrets
import threading
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from api.capture.browser import BrowserSource
from api.capture.devices import STREAM_SCHEMES, ChosenWebcam, camera_backends, list_webcams, shown_address
from api.capture.opening import open_source
from api.capture.playback import Playback
from api.capture.source import CaptureError, Frame, Source
from api.services.common.changes import Changes
from api.services.common.errors import Conflict, NotFound
from api.services.common.pictures import jpeg
from api.services.game.filming import Filming
from api.services.game.games import Games
from api.services.worker import ModelWorker
from api.storage.database import StorageError
from api.storage.preferences import Preferences
from engine.cards.words import Language
from engine.game.setup import MIN_PLAYERS
from engine.problem import Problem
from verifier.imaging.geometry import Rgb
from verifier.track.zones import Polygon, Zones

GIVEN = "given"
"""The name for the source that the app was started with. Only that source may be a file."""
BROWSER = "browser"
_MOST_FROZEN = 4
_CHOOSABLE = re.compile(rf"[0-9]{{1,2}}|({'|'.join(STREAM_SCHEMES)})://.+", re.IGNORECASE)


class Camera:
    def __init__(
        self,
        games: Games,
        model: ModelWorker,
        preferences: Preferences,
        changes: Changes,
        language: Language,
        given: Source | str | None,
    ) -> None:
        self.filming: Filming | None = None
        self.chosen: str | None = None
        """The chosen source, without any password, so that it is safe to display."""
        self._games, self._model, self._preferences, self._changes = games, model, preferences, changes
        self._language, self._given = language, given
        self._given_name = given.name if isinstance(given, Source) else None
        saved = preferences.get("zones") or {"seats": [], "ignored": []}
        self._zones = Zones(_polygons(saved["seats"]), _polygons(saved["ignored"]))
        self._rewound_for: str | None = None
        self._frozen: dict[str, Frame] = {}
        self._preview: tuple[Frame, int, bytes] | None = None
        self._lock = threading.RLock()

    def start(self, resuming: bool) -> None:
        """Opens the source given at start-up. The saved camera is opened only to resume a game that it was filming."""
        self._rewound_for = self._game_in_play()
        if self._given is not None:
            self._film(self._open_given(None), GIVEN)
        elif resuming and (saved := self._preferences.get("camera")):
            with suppress(CaptureError):
                if saved["source"] == BROWSER:
                    self.choose_browser(saved["name"])
                else:
                    self.choose(saved["source"], saved["backend"], saved["name"])

    def follow_game(self) -> None:
        """Rewinds a video file for each new game, because it would have played to its end during the set-up."""
        if (game_id := self._game_in_play()) in (None, self._rewound_for):
            return
        self._rewound_for, filming = game_id, self.filming
        if isinstance(self._given, str) and filming and isinstance(filming.source, Playback):
            with self._lock, suppress(Problem):  # the file has gone
                if self.filming is filming:
                    source = self._open_given(None)
                    self.close()
                    self._film(source, GIVEN)

    def listed(self) -> dict[str, Any]:
        cameras = [{"source": str(webcam.number), "name": webcam.name} for webcam in list_webcams()]
        given = [{"source": GIVEN, "name": self._given_name}] if self._given_name else []
        saved = self._preferences.get("camera")
        webcam = ChosenWebcam(int(saved["source"]), saved["name"]) if saved and saved["source"].isdecimal() else None
        last = next(
            (it["source"] for it in cameras if webcam and it == {"source": str(webcam.number), "name": webcam.name}),
            None,
        )
        return {"cameras": given + cameras, "backends": list(camera_backends()), "last": last}

    def choose(self, source: str, backend: str | None = None, name: str = "") -> None:
        """`name` is the webcam's name when it was last chosen, as its number may have changed since."""
        source = source.strip()
        with self._lock:
            if source == GIVEN and self._given is not None:
                if self.chosen != GIVEN or backend:
                    self.close()
                    self._film(self._open_given(backend), GIVEN)
                return
            if not _CHOOSABLE.fullmatch(source):
                raise CaptureError("camera_choice")
            if source.isdecimal():
                webcam = ChosenWebcam(int(source), name)
                source, name = str(webcam.number), webcam.name
            if source == self.chosen or self.chosen == GIVEN:
                self.close()  # a webcam cannot be opened twice
            opened = open_source(source, backend=backend, name=name)
            self.close()
            self._film(opened, source if source.isdecimal() else shown_address(source))
            self._preferences.set("camera", {"source": source, "backend": backend, "name": name})

    def choose_browser(self, name: str) -> None:
        """Uses the host page's camera of that name, or any if the name is empty. The page sends frames to `feed`."""
        with self._lock:
            if self.browser is None or name not in ("", self.browser.name):
                self.close()
                self._film(BrowserSource(name), BROWSER)
                self._preferences.set("camera", {"source": BROWSER, "backend": None, "name": name})

    @property
    def browser(self) -> BrowserSource | None:
        source = filming.source if (filming := self.filming) else None
        return source if isinstance(source, BrowserSource) else None

    def feed(self, page: str, name: str, rgb: Rgb, filmed: float | None) -> bool:
        """Returns whether the frame was accepted. The first frame fixes the camera, even if it is later unplugged."""
        if (source := self.browser) is None or source.name not in ("", name):
            return False
        is_named = name == source.name
        is_taken = source.receive(page, name, rgb, filmed)
        if is_taken and not is_named:
            with self._lock, suppress(StorageError):
                if source is self.browser:
                    self._preferences.set("camera", {"source": BROWSER, "backend": None, "name": name})
        return is_taken

    def switch_off(self) -> None:
        with self._lock:
            self.close()
            self._preferences.set("camera", None)

    def pause(self, paused: bool) -> None:
        if filming := self.filming:
            filming.paused = paused
            self._changes.announce()

    def zones(self, seats: int | None = None) -> Zones:
        """The zones that the user drew, if they are for this many players, or else the default zones."""
        game, drawn = self._games.current, self._zones
        seats = seats or (len(game.state.seats) if game else len(drawn.seats) or MIN_PLAYERS)
        return drawn if len(drawn.seats) == seats else Zones.for_seats(seats, drawn.ignored)

    def set_zones(self, zones: Zones) -> None:
        self._preferences.set("zones", {"seats": zones.seats, "ignored": zones.ignored})
        self._zones = zones
        self._changes.announce()

    @property
    def latest(self) -> Frame | None:
        return filming.source.latest if (filming := self.filming) else None

    def preview(self, width: int) -> bytes | None:
        if (frame := self.latest) is None:
            return None
        preview = self._preview
        if preview is None or preview[:2] != (frame, width):
            preview = self._preview = frame, width, jpeg(frame.rgb, width, quality=75)
        return preview[2]

    def annotated(self, width: int) -> bytes | None:
        """The newest frame, with what the watcher makes of it."""
        filming, frame = self.filming, self.latest
        return jpeg(filming.annotated(frame.rgb, width), width, quality=80) if filming and frame else None

    def last_minute(self) -> bytes:
        if not (self.filming and (clip := self.filming.last_minute.clip())):
            raise Conflict("camera_no_picture")
        return clip

    def snapshot(self) -> Frame:
        """A frame that was captured after this call."""
        filming = self.filming
        if (frame := filming.source.snapshot() if filming else None) is None:
            raise Conflict("camera_no_picture")
        return frame

    def freeze(self) -> tuple[str, Frame]:
        frame_id, frame = secrets.token_hex(6), self.snapshot()
        self._frozen = dict([*self._frozen.items(), (frame_id, frame)][-_MOST_FROZEN:])
        return frame_id, frame

    def frozen(self, frame_id: str) -> Frame:
        if (frame := self.snapshot() if frame_id == "now" else self._frozen.get(frame_id)) is None:
            raise NotFound("frame_unknown")
        return frame

    def close(self) -> None:
        with self._lock:
            filming, self.filming, self.chosen, self._preview = self.filming, None, None, None
            if filming:
                filming.close()
        self._changes.announce()

    def _game_in_play(self) -> str | None:
        game = self._games.current
        return game.id if game and game.state.started and game.options.webcam else None

    def _open_given(self, backend: str | None) -> Source:
        given = self._given
        assert given is not None
        source = given if isinstance(given, Source) else open_source(given, paced=True, backend=backend)
        self._given_name = source.name
        return source

    def _film(self, source: Source, chosen: str) -> None:
        self.chosen = chosen
        self.filming = Filming(source, self._games, self._model, self._changes, self.zones, self._language)
        self._changes.announce()


def _polygons(records: Sequence[Sequence[Sequence[float]]]) -> tuple[Polygon, ...]:
    return tuple(tuple((x, y) for x, y in polygon) for polygon in records)
