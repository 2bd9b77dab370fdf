"""The table and what lies still on it, as the camera sees it. Only what changed is drawn again."""

import io
from collections.abc import Sequence

import cv2
import numpy as np
from PIL import Image

from api.simulator.camera import Matrix, VirtualCamera
from api.simulator.cloths import cloth_picture
from api.simulator.layers import Patch
from verifier.imaging.decode import decode_picture
from verifier.imaging.geometry import Box, Rgb

_BLOCK = 16  # JPEG's block size, so that a region compresses exactly as it would within the whole picture
_VIGNETTE = 0.16


def bare_table(cloth: str | Rgb, camera: VirtualCamera, view: Matrix) -> Rgb:
    top = cloth_picture(cloth) if isinstance(cloth, str) else cloth
    size = camera.width, camera.height
    table = cv2.warpPerspective(top, view, size, borderMode=cv2.BORDER_REFLECT)
    y, x = np.mgrid[-1:1:18j, -1:1:32j]
    falloff = (255 * (1 - _VIGNETTE * ((x + 0.2) ** 2 + y**2) / 2.44)).astype(np.uint8)
    table = cv2.multiply(table, cv2.cvtColor(cv2.resize(falloff, size), cv2.COLOR_GRAY2RGB), scale=1 / 255)
    return np.asarray(cv2.GaussianBlur(table, (0, 0), camera.softness) if camera.softness else table, dtype=np.uint8)


def jpeg(rgb: Rgb, quality: int) -> bytes:
    file = io.BytesIO()
    Image.fromarray(rgb).save(file, "JPEG", quality=quality)
    return file.getvalue()


def compressed(rgb: Rgb, quality: int | None) -> Rgb:
    return decode_picture(jpeg(rgb, quality)).rgb if quality else rgb


class TableTop:
    def __init__(self, cloth: str | Rgb, camera: VirtualCamera, view: Matrix) -> None:
        self._camera = camera
        self._bare = bare_table(cloth, camera, view)
        self._patches: Sequence[Patch] = ()
        self.rgb = compressed(self._bare.copy(), camera.quality)

    def show(self, patches: Sequence[Patch]) -> list[Box]:
        """Shows exactly these patches, the first at the bottom, and returns the regions that changed."""
        changed = set(patches).symmetric_difference(self._patches)
        self._patches = patches
        blocks = [self._blocks(patch.box) for patch in changed]
        return [self._redraw(region) for region in blocks if region.area]

    def _redraw(self, blocks: Box) -> Box:
        region = blocks.grown(2).clipped(self._camera.width, self._camera.height)  # colour bleeds across blocks
        wider = self._blocks(region.grown(2))
        canvas = self._bare[wider.slices].copy()
        for patch in self._patches:
            patch.paint(canvas, wider)
        inner = region.moved(-wider.x, -wider.y)
        self.rgb[region.slices] = compressed(canvas, self._camera.quality)[inner.slices]
        return region

    def _blocks(self, box: Box) -> Box:
        left, top = box.x // _BLOCK * _BLOCK, box.y // _BLOCK * _BLOCK
        right, bottom = (-(-end // _BLOCK) * _BLOCK for end in (box.x + box.width, box.y + box.height))
        return Box(left, top, right - left, bottom - top).clipped(self._camera.width, self._camera.height)
