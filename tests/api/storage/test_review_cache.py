import shutil
from contextlib import closing
from pathlib import Path

from api.storage.review_cache import FILE_NAME, ReviewCache


def test_the_first_formats_sample_still_opens(tmp_path, monkeypatch):
    monkeypatch.setattr("time.time", lambda: 0)
    shutil.copy(Path(__file__).with_name("review-cache-1.sqlite"), tmp_path)
    with closing(ReviewCache(tmp_path)) as cache:
        assert (cache.get("a"), cache.get("b")) == ({"seen": ["clé"]}, None)


def test_a_damaged_file_starts_again(tmp_path):
    (tmp_path / FILE_NAME).write_bytes(b"not a database" * 500)
    with closing(ReviewCache(tmp_path)) as cache:
        assert cache.get("a") is None
        cache.put("a", [])
        assert cache.get("a") == []


def test_a_home_that_cannot_be_written_only_forgets(tmp_path):
    (tmp_path / "file").touch()
    with closing(ReviewCache(tmp_path / "file" / "home")) as cache:
        cache.put("a", 1)
        assert cache.get("a") is None


def test_old_entries_go(tmp_path, monkeypatch):
    with monkeypatch.context() as patch, closing(ReviewCache(tmp_path)) as cache:
        patch.setattr("time.time", lambda: 0)
        cache.put("a", 1)
    with closing(ReviewCache(tmp_path)) as cache:
        assert cache.get("a") is None
