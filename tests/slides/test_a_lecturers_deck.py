"""Editing a deck, and building it again."""

import base64
import io
import json
import re

import numpy as np
import pytest
from bs4 import BeautifulSoup
from PIL import Image

from helpers.course import lectures
from helpers.course.cli import main
from helpers.files import lesson_path, shipped

DECK = "03_apples_and_bananas"


def slides_of(text, folder, encoding="utf-8"):
    (folder / "mine.md").write_bytes(text.encode(encoding))
    assert main(["slides", str(folder / "mine.md")]) == 0
    return BeautifulSoup((folder / "mine.html").read_text("utf-8"), "html.parser")("section")


def ink(png):
    pixels = np.array(Image.open(io.BytesIO(base64.b64decode(png))).convert("RGB"))
    return pixels[pixels < 255].tobytes()


def export(folder):
    assert main(["export", str(folder), "--lessons", "03"]) == 0
    return folder / "slides" / f"{DECK}.md", folder / "slides" / f"{DECK}.html"


def test_references_show_what_the_lesson_saved(tmp_path):
    (slide,) = slides_of(
        "@lesson 3\n## A\n@code squares = residuals :: squares = ... print(squares)\n"
        "@output squares = residuals :: 16 ... 68\n@explore explore_line",
        tmp_path,
    )
    code, output = (part.text.strip() for part in slide("pre"))
    assert code == "squares = residuals**2\nprint(residuals)\nprint(squares)"
    assert output == "[16 16 36]\n68"
    cells = json.loads(lesson_path(3).read_bytes())["cells"]
    cell = next(cell for cell in cells if "explore_line" in "".join(cell["source"]))
    saved, shown = cell["outputs"][0]["data"]["image/png"], slide.img["src"].partition(",")[2]
    assert ink(shown) == ink(saved)
    assert slide.footer.text.endswith("lesson 03, Explore: the cost as a landscape")


def test_steps_count_across_columns_and_notes_keep_the_time(tmp_path):
    first, second = slides_of(
        "# A\nNotes: 1.5 min. Hello.\n## B\none\n. . .\ntwo\n@beside\nthree\n. . .\nfour\n"
        "Notes: 2 min. Ask.\n\nThen wait.",
        tmp_path,
    )
    steps = {part.text.strip(): part.get("data-fragment-index") for part in second.select(".text")}
    assert steps == {"one": None, "two": "1", "three": "1", "four": "2"}
    assert "Hello" not in first.select_one(".sheet").text
    assert second.aside.text.split("\n")[:3] == [
        "2 min, from minute 1.5 of 3.5.",
        "Ask.",
        "Then wait.",
    ]


def test_text_stays_text(tmp_path):
    (slide,) = slides_of(
        "## <s> and <script>x()</script>\nIt costs $5 or $6, and $x^2$ is a formula.\n\n"
        "```python\n# a comment\n@exercise\ndef f(): ...\n```",
        tmp_path,
    )
    assert slide.h2.text == "<s> and <script>x()</script>"
    assert "$5 or $6" in slide.text and len(slide("svg")) == 1
    assert slide.pre.text == "# a comment\n@exercise\ndef f(): ...\n"


def test_a_file_from_notepad_gives_the_same_slides(tmp_path):
    text = (shipped("decks") / f"{DECK}.md").read_text("utf-8")
    clean = slides_of(text, tmp_path)
    assert slides_of(text.replace("\n", " \r\n"), tmp_path, "utf-8-sig")[6].h2 == clean[6].h2
    assert slides_of(text.replace("\n", "\r\n"), tmp_path, "utf-8-sig") == clean


def test_a_picture_of_ones_own_goes_inside_and_follows_its_file(tmp_path):
    for content in (b"first", b"second"):
        (tmp_path / "our campus.png").write_bytes(content)
        (slide,) = slides_of("## A\n![Campus](<our campus.png>)", tmp_path)
        assert slide.img["src"] == "data:image/png;base64," + base64.b64encode(content).decode()


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("@lesson 03\n## A\n@picture draw.gone", r"line 3: .* no cell that draws .*draw\.gone"),
        ("@lesson 03\n## A\n@picture 0.1**400", "no cell that draws a picture"),
        ("@lesson 03\n## A\n@output print(", r"\d+ cells have"),
        ("@lesson 03\n## A\n@output 100**parameters :: weeks", "(?s)No line has.*3171 years"),
        ("@lesson 99\n## A", "line 1: there is no lesson"),
        ("## A\n@picture draw.neuron", "@lesson"),
        ("## A\n@pitcure draw.neuron", "no @pitcure"),
        ("@lesson 03\n## A\nNotes: Hello.\n@picture draw.neuron", "Move it above"),
        ("Hello\n## A", "line 1: This is on no slide"),
        ("", "has no slides"),
        ("## A\n## B\n$\\frac{1}{$", "slide at line 2: MathJax cannot draw"),
        ("## A\n$\\sigmoid(z)$", "MathJax cannot draw"),
        ("## A\n![](missing.png)", "no picture missing.png"),
        ("## A\n![](https://example.org/a.png)", "opens offline"),
        ("## caf\xe9", "Save it as UTF-8"),
    ],
)
def test_a_fault_is_named_and_costs_nothing(tmp_path, capsys, text, message):
    slides_of("## Before", tmp_path)
    before = (tmp_path / "mine.html").read_bytes()
    (tmp_path / "mine.md").write_bytes(text.encode("cp1252"))
    (tmp_path / "other.md").write_text("## Sound")
    assert main(["slides", str(tmp_path)]) == 1
    assert re.search(message, capsys.readouterr().err)
    assert (tmp_path / "mine.html").read_bytes() == before
    assert (tmp_path / "other.html").exists()


@pytest.mark.parametrize("name", ["missing.md", "mine.html", "."])
def test_what_is_not_a_deck_is_refused(tmp_path, capsys, name):
    (tmp_path / "mine.html").write_text("## A")
    assert main(["slides", str(tmp_path / name)]) == 1
    assert "word2vec-course export" in capsys.readouterr().err


def test_edited_markdown_is_kept_and_built(tmp_path, capsys):
    markdown, built = export(tmp_path)
    assert main(["slides", str(markdown.parent)]) == 0
    assert "up to date" in capsys.readouterr().out
    mine = markdown.read_text("utf-8") + "\n## The exam is on Friday\n"
    markdown.write_text(mine, "utf-8")
    export(tmp_path)
    assert markdown.read_text("utf-8") == mine
    assert "exam is on Friday" in built.read_text("utf-8")
    assert "Kept your" in capsys.readouterr().out


def test_export_rebuilds_a_deck_of_ones_own(tmp_path):
    folder = export(tmp_path)[0].parent
    slides_of("## Before", folder)
    (folder / "mine.md").write_text("## Afterwards")
    export(tmp_path)
    assert "<h2>Afterwards" in (folder / "mine.html").read_text("utf-8")


def test_edited_html_is_kept(tmp_path, capsys):
    markdown, built = export(tmp_path)
    built.write_text("my own")
    assert main(["slides", str(markdown)]) == 1
    export(tmp_path)
    assert built.read_text() == "my own"
    assert "so it is kept" in capsys.readouterr().out


def test_an_upgrade_reaches_a_deck_that_was_not_edited(tmp_path, monkeypatch):
    markdown, built = export(tmp_path)
    (tmp_path / markdown.name).write_text("# A newer lecture")
    monkeypatch.setattr(lectures, "shipped", lambda name: tmp_path)
    export(tmp_path)
    assert markdown.read_text() == "# A newer lecture"
    assert "A newer lecture" in built.read_text("utf-8")
