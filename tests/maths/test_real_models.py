import numpy as np
from numpy.testing import assert_allclose
from scipy import stats

from helpers.maths import real_models, transformer


def test_gelu_is_close_to_z_times_the_area_under_the_bell_curve():
    z = np.linspace(-6, 6, 121)
    assert_allclose(real_models.gelu(z), z * stats.norm.cdf(z), atol=5e-4)


def test_reading_with_a_cache_gives_what_reading_everything_does():
    model = transformer.new_transformer(7, 5, 6, 2, np.random.default_rng(0), float)
    tokens, cache = np.array([3, 1, 4, 1, 5]), [tuple(np.zeros((2, 3, 0, 2)))] * 2
    X = transformer.transformer_layers(tokens, model, 3, real_models.gelu)[-1]
    one_by_one = [real_models.cached_scores(token, cache, model, 3) for token in tokens]
    assert_allclose(one_by_one, transformer.next_scores(X, model))


def test_padding_changes_no_text_s_vector():
    model = transformer.new_transformer(7, 5, 6, 2, np.random.default_rng(0), float)
    tokens, real = np.array([[3, 1, 4, 1], [2, 6, 5, 5]]), np.arange(4) < np.array([[4], [2]])
    together = real_models.masked_mean(real_models.encoder_layers(tokens, real, model, 3)[-1], real)
    alone = real_models.encoder_layers(tokens[1:, :2], real[1:, :2], model, 3)[-1]
    assert_allclose(together[1], alone[0].mean(axis=0))
