"""One frame, with what has been worked out about its light."""

from dataclasses import dataclass

import cv2
import numpy as np

from verifier.imaging.geometry import Box, Mask, Rgb
from verifier.table.watch import masks
from verifier.table.watch.happenings import Excerpt
from verifier.table.watch.light import Light
from verifier.table.watch.scene import Scene
from verifier.table.watch.view import View


@dataclass(eq=False)
class Moment:
    view: View
    scene: Scene
    light: Light | None
    """None once the scene has been brought into this frame's light."""
    noise: float
    """In levels of a fine pixel."""

    def catch_up(self) -> None:
        if self.light is not None:
            self.scene.catch_up(self.light, self.view)
            self.light = None

    def expected(self, window: Box) -> Rgb:
        """What the window would show if nothing had happened there."""
        if self.scene.has_drifted:
            self.catch_up()
        remembered = self.scene.settled[window.slices]
        return remembered if self.light is None else self.light.applied_in(remembered, window, self.view.bounds)

    def excerpt(self, window: Box) -> Excerpt:
        box = self.view.full_box(window)
        return Excerpt(self.view.full[box.slices].copy(), box, self.view.zoom)

    def cut(self, mask: Mask, window: Box) -> tuple[Excerpt, Mask]:
        """The full-size picture around a mask of the window, and the mask at that size."""
        tight = Box.around(mask)
        margin = 8 + max(tight.width, tight.height) // 8
        around = Box(window.x + tight.x, window.y + tight.y, *tight[2:]).grown(margin).intersection(self.view.bounds)
        excerpt = self.excerpt(around)
        zoom = self.view.zoom
        x, y = (window.x + 0.5) * zoom - 0.5 - excerpt.box.x, (window.y + 0.5) * zoom - 0.5 - excerpt.box.y
        soft = cv2.GaussianBlur(masks.as_bytes(mask) * 255, (3, 3), 0.6)
        return excerpt, cv2.warpAffine(soft, np.array([[zoom, 0, x], [0, zoom, y]]), excerpt.box[2:]) > 127
