import json
import socket
from dataclasses import replace
from pathlib import Path

import pytest
from numpy.testing import assert_allclose

from helpers.downloads import cache_folder
from helpers.language import published
from helpers.maths.neighbours import unit_rows
from helpers.maths.real_models import encoder_layers, gelu, masked_mean
from helpers.maths.transformer import next_scores, transformer_layers

# Written by benchmarks/oracles.py.
CASES = json.loads(Path(__file__).with_name("oracles.json").read_bytes())["cases"]


@pytest.mark.published
def test_gpt2_s_scores_are_those_of_its_own_runtime():
    model, tokeniser = published.gpt2(folder=cache_folder() / "distilgpt2")
    for case in CASES:
        X = transformer_layers(tokeniser.encode(case["text"]), model, 12, gelu)[-1]
        assert_allclose(next_scores(X[-1], model)[case["tokens"]], case["scores"], 0, 1e-3)


@pytest.mark.published
def test_minilm_s_vectors_are_those_of_its_own_runtime():
    model, pieces = published.minilm()
    tokens, real = pieces.padded([case["text"] for case in CASES])
    vectors = unit_rows(masked_mean(encoder_layers(tokens, real, model, 12)[-1], real))
    assert_allclose(vectors, [case["vector"] for case in CASES], 0, 1e-3)


def test_with_no_network_it_names_the_address_and_the_cures(tmp_path, monkeypatch):
    monkeypatch.setenv("WORD2VEC_COURSE_CACHE", str(tmp_path))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        page = f"http://127.0.0.1:{closed.getsockname()[1]}/distilgpt2"
        monkeypatch.setattr(published, "GPT2", replace(published.GPT2, page=page))
        with pytest.raises(OSError, match=rf"(?s)download {page}/resolve.*folder="):
            published.gpt2()
    assert not published.are_downloaded()


def test_a_cache_named_from_the_home_folder_is_found(monkeypatch):
    monkeypatch.setenv("WORD2VEC_COURSE_CACHE", "~/models")
    assert cache_folder() == Path.home() / "models"


def test_a_folder_without_the_model_is_explained(tmp_path):
    with pytest.raises(FileNotFoundError, match=r"no tokenizer\.json in .* Download https://"):
        published.minilm(tmp_path)
    (tmp_path / "tokenizer.json").write_text("{}")
    with pytest.raises(ValueError, match="is not all-MiniLM-L6-v2's"):
        published.minilm(tmp_path)
