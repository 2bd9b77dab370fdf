import pytest

from models.errors import ModelError
from tests.api.services.review.scenes import ScriptedReader, card
from tests.api.web.serving import eventually, serve  # noqa: F401

OPENING = "api.services.review.draft.reading.SpreadReader"
AS_JSON = {"content-type": "application/json"}


class Editor:
    def __init__(self, served, reader):
        self.served, self.reader = served, reader

    def send(self, method, path="", **body):
        return self.served.client.request(method, f"/api/review{path}", json=body or None)

    def add(self, player, *pairs, **options):
        photo = ("IMG.jpg", self.reader.photo(*pairs, **options))
        self.served.client.post("/api/review/photos", files={"photo": photo}, data={"player": player})
        return f"/photos/{self.photos()[-1]['id']}"

    def photos(self):
        draft = eventually(lambda: (draft := self.send("GET").json())["waiting"] == 0 and draft)
        return [photo for game in draft["games"] for photo in game["photos"]]

    def spots(self, key):
        return [spot[key] for photo in self.photos() for spot in photo["spots"]]

    def count(self, number=1):
        address = f"/api/games/{self.send('POST', f'/games/{number}/count').raise_for_status().json()['id']}"
        return eventually(lambda: (game := self.served.client.get(address).json())["awaiting"] == 0 and game)


@pytest.fixture
def editor(serve, referee, monkeypatch):  # noqa: F811
    reader = ScriptedReader(referee)
    monkeypatch.setattr(OPENING, lambda *_, **__: reader)
    return Editor(serve(referee), reader)


def test_fixes_reach_the_final_count(editor):
    photo = editor.add("Gina", ("banana", "C"), ("apple", None), ("mug", "P"), ("lemon", "edible"), (None, "S"))
    editor.send("POST", "/players", name="Léo")
    editor.send("PUT", f"{photo}/spots/1", card={"id": card("B").id})
    editor.send("PUT", f"{photo}/spots/2", card={"text": "red+edible", "tier": "red"})
    editor.send("PUT", f"{photo}/spots/3", counts=False)
    editor.send("PUT", f"{photo}/spots/4", player="leo")
    game = editor.count()
    assert [(it["player"], it["card"]["text"], it["verdict"]) for it in game["placements"]] == [
        ("Gina", "B", "yes"),
        ("Gina", "red + edible", "yes"),
        ("Léo", "edible", "yes"),
    ]
    assert (game["phase"], game["winners"]) == ("counting", ["Gina"])
    assert editor.count()["id"] == game["id"]
    editor.send("PUT", f"{photo}/spots/5", area=[0.7, 0.1, 0.2, 0.2])
    assert len(editor.count()["placements"]) == 4


def test_a_restart_keeps_everything_and_reads_nothing_again(editor):
    photo = editor.add("Gina", ("banana", None))
    editor.send("PUT", f"{photo}/spots/1", card={"text": "B"})
    before = editor.photos()
    editor.served.restart()
    assert (editor.photos(), editor.reader.reads) == (before, 1)


def test_a_fix_follows_its_object_when_a_new_model_sees_more(editor, monkeypatch):
    photo = editor.add("Gina", ("banana", None), ("mug", None))
    editor.send("PUT", f"{photo}/spots/2", card={"text": "blue"})
    read = editor.reader.read
    monkeypatch.setattr(editor.reader, "read", lambda picture: read(picture)[::-1])
    editor.reader.fingerprint = "newer"
    editor.served.restart()
    assert editor.spots("name") == ["mug", "banana"]
    assert [it and it["text"] for it in editor.spots("card")] == ["blue", None]


def test_overlapping_photos_count_once_until_they_are_two_players(editor):
    editor.add("Gina", ("banana", "B"))
    second = editor.add("Gina", ("banana", "B"))
    assert editor.spots("counts") == [True, False]
    editor.send("POST", "/players", name="Léo")
    editor.send("PUT", f"{second}/player", player="Léo")
    assert editor.spots("counts") == [True, True]
    assert "only once" in editor.spots("notes")[1][0]


def test_each_game_of_a_club_night_has_its_own_players(editor):
    for name, time in (("Ana", "20:00"), ("Bob", "20:01"), ("Cy", "21:00"), ("Ana", "21:01")):
        photo = editor.add("", ("banana", "B"), taken_at=time)
        editor.send("POST", "/players", name=name)
        editor.send("PUT", f"{photo}/player", player=name)
    assert [it["name"] for it in editor.count(2)["players"]] == ["Ana", "Cy"]
    games = editor.send("PUT", f"{photo}/game?confirmed=review_new_count", game=1).json()["games"]
    assert [len(game["photos"]) for game in games] == [3, 1]


def test_a_player_who_leaves_takes_no_photo_away(editor):
    editor.add("Gina", ("banana", "B"))
    editor.send("PUT", "/players", name="gina", new_name="Ginette")
    assert editor.spots("player") == ["Ginette"]
    editor.send("PUT", "/players", name="Ginette", new_name=None)
    assert editor.send("POST", "/games/1/count").json()["code"] == "review_photo_unowned"


def test_kept_photos_carry_no_metadata(editor, home):
    photo = editor.add("Gina", taken_at="20:00")
    assert editor.photos()[0]["time"] == "20:00"
    assert [b"Exif" in file.read_bytes() for file in (home / "review").glob("*.jpg")] == [False, False]
    assert editor.send("GET", f"{photo}/picture").headers["content-type"] == "image/jpeg"
    editor.send("DELETE", photo)
    assert list((home / "review").glob("*.jpg")) == []


def test_bad_requests_are_refused_and_change_nothing(editor):
    photo = editor.add("Gina", ("banana", "B"))
    before = editor.send("GET").json()
    refusals = [
        editor.send("PUT", f"{photo}/spots/1", card={"text": "a + b + c"}),
        editor.send("PUT", f"{photo}/spots/1", card={"id": 9999}),
        editor.send("PUT", f"{photo}/spots/1", player="Nobody"),
        editor.send("PUT", f"{photo}/spots/2", counts=True),
        editor.send("POST", f"{photo}/spots", area=[1, 1, 0.5, 0.5]),
        editor.send("POST", f"{photo}/spots", counts=True),
        editor.send("POST", "/players", name=" "),
        editor.send("POST", "/players", name="x" * 61),
        editor.served.client.post("/api/review/owners", content='{"folders": [["\\ud800"]]}', headers=AS_JSON),
        editor.send("PUT", "/cards", language="fr", deck="gone"),
        editor.send("GET", "/photos/draft/picture"),
        editor.send("POST", "/games/1/count"),
        editor.send("POST", "/games/2/count"),
        editor.served.client.post("/api/review/photos", files={"photo": ("a.jpg", b"not a photo")}),
    ]
    assert all(400 <= it.status_code < 500 and it.json()["detail"] for it in refusals)
    assert editor.send("GET").json() == before
    assert editor.served.phone().get("/api/review").status_code == 403


def test_a_finder_that_cannot_be_opened_is_named_and_tried_again(editor, monkeypatch):
    def fail(*_, **__):
        raise ModelError("model_unavailable")

    with monkeypatch.context() as patch:
        patch.setattr(OPENING, fail)
        editor.served.client.post("/api/review/photos", files={"photo": editor.reader.photo(("banana", "B"))})
        eventually(lambda: editor.send("GET").json()["problem"])
    assert editor.send("POST", "/games/1/count").json()["code"] == "review_still_reading"
    editor.send("POST", "/retry")
    assert editor.spots("name") == ["banana"]
