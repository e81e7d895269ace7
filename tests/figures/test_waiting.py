"""A long cell shows its progress to a reader, and nothing to nbval."""

import time

import pytest

from helpers.figures import waiting


@pytest.fixture
def shown(monkeypatch):
    found = []
    monkeypatch.setattr(waiting, "_SECONDS_BETWEEN_UPDATES", -1)
    monkeypatch.setattr(waiting, "IS_COLAB", True)
    monkeypatch.setattr(
        waiting, "publish_display_data", lambda bundle, **_: found.append(bundle["text/html"])
    )
    return found


def test_with_no_one_watching_nothing_is_shown(shown, monkeypatch):
    monkeypatch.setattr(waiting, "IS_COLAB", False)
    with waiting.clock("Training"):
        assert list(waiting.counted("ab", "Letters")) == ["a", "b"]
    assert shown == []


def test_a_bar_counts_and_then_vanishes_even_if_the_loop_is_left(shown):
    for letter in waiting.counted("abc", "<Letters>"):
        if letter == "b":
            break
    assert [text.partition("</progress> ")[2] for text in shown] == [
        "&lt;Letters&gt;: 0 of 3",
        "&lt;Letters&gt;: 1 of 3",
        "",
    ]


@pytest.mark.parametrize("losses", [[4.0, 2.0, 1.0], [4.0, float("inf"), 1.0]])
def test_the_loss_is_drawn_until_the_last_step(shown, losses):
    gradients = waiting.showing_loss(lambda loss: (loss, "slopes"), 3)
    assert [gradients(loss) for loss in losses] == [(loss, "slopes") for loss in losses]
    assert "loss 4.00" in shown[0]
    assert "2 of 3" in shown[1]
    assert shown[2:] == [""]


def test_text_appears_as_it_is_chosen_and_stays_text(shown):
    choose = waiting.showing_text(ord, lambda tokens: "".join(map(chr, tokens)), [ord("<")], 3)
    assert [choose(letter) for letter in "b>!"] == [98, 62, 33]
    assert ">&lt;b&gt;</pre>" in shown[1]
    assert shown[2:] == [""]


def test_text_vanishes_although_the_caller_adds_to_its_beginning(shown):
    text = [ord("a")]
    choose = waiting.showing_text(ord, lambda tokens: "".join(map(chr, tokens)), text, 2)
    for letter in "bc":
        text.append(choose(letter))
    assert shown[-1] == ""


def test_a_clock_ticks_while_other_work_goes_on_and_stops_at_an_error(shown):
    with pytest.raises(KeyError), waiting.clock("Reading", expected=50):
        while len(shown) < 2:
            time.sleep(0.05)
        raise KeyError
    assert shown[0] == "Reading: 0 seconds so far, of about 50"
    assert shown[-1] == ""
