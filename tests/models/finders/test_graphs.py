"""Our graphs are built from the weights by hand, so they are held against the publishers' own code."""

import numpy as np
import pytest
import torch
import transformers

from api.settings import Settings
from models.agreement import agreement
from models.drawn_pictures import check_pictures
from models.encoder import no_progress
from models.finders.features import PATCH_SIDE, FeatureNetwork
from models.finders.networks import finder_network
from models.finders.segmenter import CHECKED_PROMPTS, SIDE, Segmenter
from training.teacher import published_sam, standardised
from verifier.imaging.resize import resize


@pytest.mark.parametrize(("rows", "columns"), [(9, 20), (16, 16)])
def test_patch_features_at_any_shape(rows, columns):
    cache, rgb = Settings.read().cache, resize(check_pictures()[0], columns * PATCH_SIDE, rows * PATCH_SIDE)
    ours = FeatureNetwork(cache).describe(rgb)[:, :, -1].reshape(rows * columns, -1)
    model = transformers.Dinov2Model.from_pretrained(finder_network("features", cache).fetch(no_progress))
    with torch.no_grad():
        theirs = torch.nn.functional.layer_norm(model(standardised(rgb)).last_hidden_state[0, 1:], ours.shape[1:])
    assert agreement({"": ours}, {"": theirs.numpy()}) > 0.98


def test_masks_from_a_box():
    cache, prompt, rgb = Settings.read().cache, CHECKED_PROMPTS["box"], resize(check_pictures()[0], SIDE, SIDE)
    segmenter, corners = Segmenter(cache), torch.tensor([it[:2] for it in prompt]).view(1, 1, 4) * SIDE - 0.5
    ours = segmenter.segment(segmenter.encode(rgb), prompt)
    with torch.no_grad():
        theirs = published_sam(cache, SIDE)(standardised(rgb), input_boxes=corners)
    assert agreement({"": ours.logits[1:]}, {"": theirs.pred_masks[0, 0].numpy()}) > 0.98
    assert np.abs(ours.qualities[1:] - theirs.iou_scores[0, 0].numpy()).max() < 0.1
