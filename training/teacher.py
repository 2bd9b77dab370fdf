"""Runs SAM at four times the detector's pixel count, to make masks for the detector's training pictures."""

from pathlib import Path

import cv2
import numpy as np
import torch
import transformers

from models.download import source_folder
from models.encoder import no_progress
from models.finders.networks import DEVIATION, MEAN, SEGMENTER, finder_network
from verifier.imaging import masks
from verifier.imaging.geometry import Box, Mask, Rgb
from verifier.imaging.region import Region
from verifier.imaging.resize import resize

SIDE = 448


def published_sam(cache: Path, side: int) -> transformers.Sam2Model:
    source = source_folder(SEGMENTER, finder_network("segmenter", cache).folder.downloads, no_progress)
    config = transformers.Sam2Config.from_pretrained(source, local_files_only=True)
    config.prompt_encoder_config.image_size = side
    config.vision_config.backbone_feature_sizes = [[side // stride] * 2 for stride in (4, 8, 16)]
    return transformers.Sam2Model.from_pretrained(source, config=config, local_files_only=True)


def standardised(rgb: Rgb) -> torch.Tensor:
    return torch.tensor((rgb / 255 - MEAN) / DEVIATION).float().permute(2, 0, 1)[None]


class Teacher:
    def __init__(self, cache: Path) -> None:
        self._model = published_sam(cache, SIDE)

    def mask_in(self, rgb: Rgb, box: Box) -> tuple[Mask, float]:
        """The mask of the thing in `box`, and SAM's own estimate of that mask's IoU."""
        whole = Box(0, 0, *rgb.shape[1::-1])
        frame = box.square(max(100, 1.6 * max(box[2:]))).slid_into(whole)
        corners = (np.array([box[:2], np.add(box[:2], box[2:])]) - frame[:2]) / frame[2:] * SIDE
        with torch.no_grad():
            pixels = standardised(resize(rgb[frame.slices], SIDE, SIDE))
            output = self._model(pixels, input_boxes=torch.tensor(corners).float().view(1, 1, 4))
        found = [cv2.resize(logits, (SIDE, SIDE)) > 0 for logits in output.pred_masks[0, 0].numpy()]
        rated = zip(found, output.iou_scores[0, 0].tolist(), strict=True)
        regions = [(Region.within(frame, masks.without_crumbs(mask)), quality) for mask, quality in rated if mask.any()]
        region, quality = max(regions, key=lambda pair: pair[1] + pair[0].box.iou(box))
        return region.drawn(whole, *whole[2:]), quality
