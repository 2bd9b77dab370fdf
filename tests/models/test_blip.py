"""Our graphs of BLIP against the published model."""

import numpy as np

from api.settings import Settings
from api.simulator.objects import drawn_object
from api.simulator.stills import still_photo
from models.blip.answerer import SOURCE, square
from models.blip.graphs import DEVIATION, MEAN, NO, START, YES
from models.download import source_folder
from models.encoder import no_progress

QUESTIONS = ("is the fruit yellow?", "is the fruit blue?", "does the banana have a power cable attached to it?")


def test_int8_gives_the_published_models_odds(referee):
    import torch
    import transformers

    answerer, rgb = referee.networks.answerer.need(), still_photo(drawn_object("banana"), size=(640, 480)).rgb
    patches = answerer.encode(rgb)
    ours = [answerer.ask(patches, question) for question in QUESTIONS]

    folder = source_folder(SOURCE, Settings.read().cache / "models" / "downloads", no_progress)
    model = transformers.BlipForQuestionAnswering.from_pretrained(folder).eval()
    tokenizer = transformers.PreTrainedTokenizerFast(tokenizer_file=str(folder / "tokenizer.json"))
    assert tokenizer.convert_tokens_to_ids(["yes", "no"]) == [YES, NO]
    pixels = torch.tensor((square(rgb) / 255 - MEAN) / DEVIATION, dtype=torch.float32).permute(0, 3, 1, 2)
    expected = []
    with torch.no_grad():
        seen = model.vision_model(pixels)[0]
        for question in QUESTIONS:
            asked = model.text_encoder(torch.tensor([tokenizer.encode(question)]), encoder_hidden_states=seen)[0]
            logits = model.text_decoder(torch.tensor([[START]]), encoder_hidden_states=asked).logits[0, 0]
            expected.append(float(logits[YES] - logits[NO]))
    np.testing.assert_allclose(ours, expected, atol=1.0)
    assert ours[0] > 2 and ours[1] < -2
