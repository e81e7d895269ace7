"""The course's own lectures."""

import re

import pytest
from deck_checks import faults_as_a_lecture, faults_on_screen
from lab import browser_page
from lesson_tools import every_lesson

from helpers.course.cli import main
from helpers.course.lectures import deck_of, hand_over_decks
from helpers.files import lesson_path, lesson_paths, shipped
from helpers.slides.deck import read_deck


@every_lesson
def test_its_references_exist_and_it_is_a_whole_lecture(path):
    assert faults_as_a_lecture(deck_of(path)) == []


def test_every_deck_has_a_lesson():
    assert sorted(shipped("decks").iterdir()) == [deck_of(path) for path in lesson_paths()]


@pytest.mark.thorough
def test_in_a_browser_with_no_network_every_slide_fits_and_can_be_read(tmp_path):
    assert len(hand_over_decks(lesson_paths(), tmp_path)) == 1  # and so it reports no fault
    full = tmp_path / "full.md"
    full.write_text(
        "@lesson 03\n## Full\n" + "Word.\n\n" * 20 + "## Small\n@picture searched_grid("
    )
    full.write_text(full.read_text() + "\n" + "Word.\n\n" * 8)
    assert main(["slides", str(full)]) == 0
    faults = []
    with browser_page() as page:
        page.route("http*://**", lambda route: (faults.append(route.request.url), route.abort()))
        page.on("pageerror", lambda error: faults.append(str(error)))
        for path in lesson_paths():
            found = faults_on_screen(page, tmp_path / f"{path.stem}.html")
            faults += [f"{path.stem}, {fault}" for fault in found]
        overflowing, small = faults_on_screen(page, full.with_suffix(".html"))
    assert not faults, "\n".join(faults)
    assert "overflows" in overflowing and "enlarged only" in small


@pytest.mark.thorough
def test_an_answer_waits_for_a_key_and_the_deck_prints_a_slide_to_a_page(tmp_path):
    lesson = lesson_path(13)
    hand_over_decks([lesson], tmp_path)
    slides = read_deck(deck_of(lesson))
    asked = next(i for i, slide in enumerate(slides) if slide.is_question)
    address = (tmp_path / f"{lesson.stem}.html").as_uri()
    with browser_page() as page:
        page.goto(f"{address}#/{asked}")
        page.wait_for_selector(".reveal.ready")
        question, answer = (page.locator(".present .text").nth(i) for i in (0, 1))
        assert question.is_visible() and not answer.is_visible()
        page.keyboard.press("ArrowRight")
        answer.wait_for()
        assert question.is_visible()

        pdf = page.pdf(prefer_css_page_size=True)
        assert len(re.findall(rb"/Type /Page\b", pdf)) == len(slides)

        with page.expect_popup() as speaker:
            page.keyboard.press("s")
        speaker.value.wait_for_selector(".speaker-controls-notes :text('from minute')")
