"""Chromium's fake camera. It plays a file of one frame in a loop, so rewriting that frame changes what it films."""

import time

import cv2
import numpy as np

from api.capture.opening import open_source
from tests.browser.visiting import LAPTOP

ALLOWED = {**LAPTOP, "permissions": ["camera"]}
FRAMES_A_SECOND = 15

# More than the shutter looks back, whatever was on its way to the page.
_FRESH_FRAMES = """async (video) => {
  for (let frame = 0; frame < 7; frame++) await new Promise((next) => video.requestVideoFrameCallback(next));
}"""


class FakeCamera:
    def __init__(self, path):
        self._path = path
        self.flags = ["--use-fake-device-for-media-stream", f"--use-file-for-fake-video-capture={path}"]

    def mount(self, rgb):
        """Before a page opens the camera. This picture's size becomes the camera's."""
        self._size = rgb.shape[1::-1]
        self._header = f"YUV4MPEG2 W{rgb.shape[1]} H{rgb.shape[0]} F{FRAMES_A_SECOND}:1 Ip C420jpeg\nFRAME\n".encode()
        self._path.write_bytes(self._header)
        self.show(rgb)

    def show(self, rgb):
        with self._path.open("r+b") as file:
            file.seek(len(self._header))
            file.write(cv2.cvtColor(cv2.resize(rgb, self._size), cv2.COLOR_RGB2YUV_I420).tobytes())

    def hold_up(self, page, rgb):
        """In the middle of the picture, where the mirror looks. Returns once it is there."""
        (width, height), (down, across) = self._size, rgb.shape[:2]
        beside = max(0, down * width // height - across) // 2
        self.show(np.pad(rgb, ((0, 0), (beside, beside), (0, 0)), "edge"))
        page.locator(".mirror video").last.evaluate(_FRESH_FRAMES)

    def play(self, clip, until=np.inf):
        """In real time. The last frame stays."""
        began = time.monotonic()
        with open_source(str(clip)) as source:
            for frame in source:
                if frame.time > until:
                    return
                time.sleep(max(0, began + frame.time - time.monotonic()))
                self.show(frame.rgb)
