"""Decoding within a bound of memory."""

import io
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from PIL import Image, ImageFile

from verifier.imaging import decode
from verifier.imaging.budget import MemoryBudget
from verifier.imaging.decode import NoMemory, PictureError, decode_picture

THREE_AT_ONCE = """
import resource, sys
from concurrent.futures import ThreadPoolExecutor
from verifier.imaging import decode
data, decode.BUDGET.total = sys.stdin.buffer.read(), 200_000_000
before = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
list(ThreadPoolExecutor(3).map(lambda _: decode.decode_picture(data, 1000, within_budget=True), range(3)))
print((resource.getrusage(resource.RUSAGE_SELF).ru_maxrss - before) // 1000)
"""


def saved(image, kind="PNG", **options):
    image.save(data := io.BytesIO(), kind, **options)
    return data.getvalue()


@pytest.mark.skipif(sys.platform != "linux", reason="other systems count memory otherwise")
def test_three_large_transparent_pictures_at_once_take_the_memory_of_one():
    data = saved(Image.new("RGBA", (6000, 6000), (200, 30, 30, 128)), compress_level=1)
    megabytes = subprocess.run(
        [sys.executable, "-c", THREE_AT_ONCE], input=data, capture_output=True, check=True
    ).stdout
    assert int(megabytes) < 220


@pytest.mark.parametrize("mode", ["RGB", "RGBA", "P", "LA", "1", "CMYK", "I;16", "F"])
@pytest.mark.parametrize("side", [None, 200, 70])
def test_a_picture_comes_out_the_same_tile_by_tile(monkeypatch, mode, side):
    ramp = np.add.outer(np.arange(211), np.arange(317)) / 527
    if mode in ("I;16", "F"):
        image = Image.fromarray((ramp * 65535).astype(np.uint16) if mode == "I;16" else (ramp * 9).astype(np.float32))
    else:
        channels = np.dstack([ramp, 1 - ramp, ramp[::-1], ramp[:, ::-1]])
        image = Image.fromarray((channels * 255).astype(np.uint8)).convert(mode, dither=Image.Dither.NONE)
    data = saved(image, "TIFF" if mode in ("CMYK", "F") else "PNG")
    whole = decode_picture(data, side)
    monkeypatch.setattr(decode, "_TILED_FROM", 1000)
    monkeypatch.setattr(decode, "_TILE_SIDE", 50)
    tiled = decode_picture(data, side)
    assert (tiled.full_size, tiled.rgb.shape) == (whole.full_size, whole.rgb.shape)
    assert np.abs(tiled.rgb.astype(int) - whole.rgb).mean() <= (1 if side else 0)


def test_a_picture_above_the_budget_is_refused_by_the_app_and_decoded_by_a_command(monkeypatch):
    data = saved(Image.new("RGB", (2000, 2000)), "WEBP", method=0)
    monkeypatch.setattr(decode.BUDGET, "total", 40_000_000)
    with pytest.raises(PictureError) as error:
        decode_picture(data, 100, within_budget=True)
    assert (error.value.code, error.value.values["limit"]) == ("picture_format_too_large", 2)
    assert decode_picture(data, 100).full_size == (2000, 2000)


@pytest.mark.parametrize("failure", [MemoryError(), OSError("out of memory when reading image file")])
def test_a_shortage_of_memory_is_not_called_damage(monkeypatch, failure):
    def fail(image):
        raise failure

    data = saved(Image.new("RGB", (8, 8)))
    monkeypatch.setattr(ImageFile.ImageFile, "load", fail)
    with pytest.raises(NoMemory):
        decode_picture(data)
    assert decode.BUDGET.take(decode.BUDGET.total, wait=False)
    decode.BUDGET.give_back(decode.BUDGET.total)


def test_needs_that_fit_together_are_met_together_and_no_others():
    budget, held, sums, lock = MemoryBudget(10), [], [], threading.Lock()

    def work(need):
        with budget.holding(need):
            with lock:
                held.append(need)
                sums.append(tuple(held))
            time.sleep(0.02)
            with lock:
                held.remove(need)

    with ThreadPoolExecutor(8) as pool:
        list(pool.map(work, [1, 1, 8, 8, 30, 2, 8, 1]))
    assert all(sum(it) <= 10 or it == (30,) for it in sums) and max(map(len, sums)) > 1
