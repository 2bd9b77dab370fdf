import pytest
import torch
import transformers

from models.abridged_text import AbridgedTextTower, is_faithful
from models.torch_encoder import TextTower

LENGTH = 8


@pytest.fixture
def whole():
    """Untrained, so every position matters."""
    torch.manual_seed(0)
    text = {"hidden_size": 32, "intermediate_size": 64, "num_hidden_layers": 3, "num_attention_heads": 4}
    config = transformers.SiglipConfig(text_config={**text, "vocab_size": 50}, vision_config=text)
    return TextTower(transformers.SiglipModel(config)).eval()


def tokens(count):
    return torch.randint(50, (count, LENGTH))


def test_with_every_position_working_it_is_the_whole_tower(whole):
    abridged, texts = AbridgedTextTower(whole.tower, range(LENGTH), tokens(4)), tokens(3)
    torch.testing.assert_close(abridged(texts), whole(texts))


def test_idle_positions_stand_in_exactly_for_the_text_that_they_were_taken_from(whole):
    sample = tokens(1)
    torch.testing.assert_close(AbridgedTextTower(whole.tower, [2, 7], sample)(sample), whole(sample))


def test_a_model_that_needs_its_other_positions_is_found_out(whole):
    assert not is_faithful(AbridgedTextTower(whole.tower, [7], tokens(4)), whole, tokens(4))
