import dataclasses
import json
import re

import pytest

from models.errors import ModelError
from models.prepared import PreparedFolder
from models.record import DEFAULT_MODEL, find_record, supported_models

CONFIG = {"model_type": "siglip", "vision_config": {}, "text_config": {"vocab_size": 256000}}


@pytest.fixture
def copy(tmp_path):
    folder = tmp_path / "mon modèle"
    folder.mkdir()
    for name in ("config.json", "model.safetensors", "tokenizer.json"):
        (folder / name).write_text(json.dumps(CONFIG))
    return folder


def refusal(model):
    with pytest.raises(ModelError) as caught:
        find_record(str(model))
    return caught.value


@pytest.mark.parametrize("name", supported_models())
def test_a_record_pins_its_files_and_is_found_by_name_or_repository(name):
    record = find_record(name)
    assert re.fullmatch("[0-9a-f]{40}", record.revision) and re.fullmatch("[0-9a-f]{64}", record.weights_sha256)
    assert record.grid_side * record.patch_side == record.image_side
    assert find_record(record.repository) == record


@pytest.mark.parametrize("name", supported_models())
def test_every_supported_model_has_all_its_thresholds(name):
    assert find_record(name).thresholds().keys() == find_record(None).thresholds().keys()


@pytest.mark.parametrize("model", ["clip", "someone/else", "~nobody-of-that-name/model", "../records/x"])
def test_an_unknown_model_is_answered_with_the_supported_ones(model):
    error = refusal(model)
    assert (error.code, DEFAULT_MODEL in error.values["supported"]) == ("model_unknown", True)


def test_a_folder_is_recognised_by_its_content(copy):
    record = find_record(str(copy))
    assert (record.name, record.folder) == (DEFAULT_MODEL, copy)


def test_the_default_does_not_depend_on_the_working_directory(copy, monkeypatch):
    copy.rename(copy.with_name(DEFAULT_MODEL))
    monkeypatch.chdir(copy.parent)
    assert find_record(None).folder is None


@pytest.mark.parametrize("name", ["config.json", "model.safetensors", "tokenizer.json"])
def test_the_file_that_a_folder_lacks_is_named(copy, name):
    (copy / name).unlink()
    error = refusal(copy)
    assert (error.code, error.values["file"]) == ("model_folder_incomplete", name)


@pytest.mark.parametrize("config", ["", "[]", "{}", json.dumps({**CONFIG, "vision_config": {"image_size": 384}})])
def test_a_folder_that_holds_another_model_is_refused(copy, config):
    (copy / "config.json").write_text(config)
    assert refusal(copy).code == "model_unknown"


def test_other_weights_or_another_recipe_get_another_prepared_folder(copy, tmp_path):
    record = find_record(None)
    changed = [dataclasses.replace(record, revision="0" * 40), dataclasses.replace(record, name="no ranges")]
    folders = [PreparedFolder.of(each, tmp_path) for each in (record, *changed, find_record(str(copy)))]
    (copy / "model.safetensors").write_text("other weights")
    folders.append(PreparedFolder.of(find_record(str(copy)), tmp_path))
    assert len(set(folders)) == 5
