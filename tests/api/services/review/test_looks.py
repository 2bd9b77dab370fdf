from dataclasses import replace

from api.services.review.looks import look_at_object
from api.storage.review_cache import ReviewCache
from models.errors import DownloadFailed
from models.network import Role
from models.on_demand import OnDemand
from tests.api.services.review.scenes import close_up
from verifier.observe.observation import PictureFault


def test_a_hand_held_photo_that_was_seen_without_the_detector_says_so_and_is_not_cached(
    referee, tmp_path, home, monkeypatch
):
    def unreachable(progress):
        raise DownloadFailed("finder_unreachable", model="finder", size=1)

    (photo := tmp_path / "held.jpg").write_bytes(close_up("banana"))
    store, observe = ReviewCache(home), referee.observer.observe
    with monkeypatch.context() as patch:
        patch.setattr(
            referee.observer, "observe", lambda rgb: replace(observe(rgb), fault=PictureFault.BODY, is_plain=False)
        )
        patch.setattr(referee.networks, "finder", OnDemand(Role.FINDER, bool, unreachable))
        verdict = referee.judge.decide(look_at_object(photo, referee, store).seen, "B", "en")
    assert (verdict.outcome, verdict.awaits, verdict.traits[0].reason.code) == ("unsure", ("finder",), "lacks_finder")
    first, second = (look_at_object(photo, referee, store) for _ in range(2))
    assert (first.is_fresh, second.is_fresh) == (True, False)
    assert referee.judge.decide(second.seen, "B + with some yellow", "en").outcome == "yes"
    store.close()
