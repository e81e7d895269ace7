"""Texts as people have them: wrapped, in web pages, and in folders with other things."""

import gc
import gzip
import io
import json
import random
import textwrap
import warnings
import zipfile

import pytest
from xopen import xopen

from helpers import Corpus, datasets, tokenize
from helpers.formats import opening

PARAGRAPHS = [
    "The ferry left at six, when the lamps along the quay were still burning. Nobody spoke of the "
    "weather, though everybody had looked at the sky more than once.",
    '"Is it far?" said the cook.',
    "By noon the island stood clear of the haze. The mate, a well-known man in those parts, argued "
    "with the engineer about the government of small boats, and lost.",
]
BOOK = list(map(tokenize, PARAGRAPHS))


def passages(paths, **options):
    corpus = Corpus.from_files(paths, 1, **options)
    return [[corpus.words[i] for i in passage] for passage in corpus.passages()]


@pytest.fixture
def read(tmp_path):
    def read(content, name="text.txt"):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return passages(tmp_path / name)

    return read


@pytest.fixture(scope="module")
def sentences():
    return datasets.speech_sentences().text.tolist()[::10]


@pytest.mark.parametrize("width", [40, 55, 72, 80, 100])
@pytest.mark.parametrize(("between", "indent"), [("\n\n", ""), ("\r\n\r\n", ""), ("\n", "    ")])
def test_a_wrapped_book_gives_its_paragraphs(read, width, between, indent):
    wrapper = textwrap.TextWrapper(width, initial_indent=indent, break_on_hyphens=False)
    assert read(between.join(map(wrapper.fill, PARAGRAPHS * 2))) == BOOK * 2


def test_a_short_text_does_not_wait_for_the_garbage_collector(read, monkeypatch):
    monkeypatch.setattr(gc, "collect", lambda: pytest.fail("it collected"))
    assert read(PARAGRAPHS[1]) == [BOOK[1]]


def test_a_wrapped_book_may_be_double_spaced(read):
    text = "\n\n".join(textwrap.fill(text, 60, break_on_hyphens=False) for text in PARAGRAPHS)
    assert read(text.replace("\n", "\r\r\n")) == BOOK


def test_a_saved_page_comes_without_its_scripts_and_a_text_without_its_backup(tmp_path):
    (tmp_path / "page_files").mkdir()
    for name in ("page.html", "page_files/css2", "page.html~"):
        (tmp_path / name).write_text("words")
    with pytest.warns(UserWarning, match="Left out 2"):
        assert passages(tmp_path) == [["words"]]


def test_a_long_wrapped_text_is_whole_across_the_parts_that_are_read(read, sentences, monkeypatch):
    monkeypatch.setattr(opening, "_CHUNK", 20_000)
    paragraphs = [" ".join(sentences[i : i + 4]) for i in range(0, 3000, 4)]
    wrapped = (textwrap.fill(text, 70, break_on_hyphens=False) for text in paragraphs)
    assert read("\n\n".join(wrapped)) == list(map(tokenize, paragraphs))


def test_wrapped_text_with_no_punctuation(read, sentences):
    paragraphs = [tokenize(" ".join(sentences[i : i + 4])) for i in range(0, 100, 4)]
    assert read("\n\n".join(textwrap.fill(" ".join(p), 70) for p in paragraphs)) == paragraphs


@pytest.mark.parametrize(
    ("split", "more", "words"),
    [
        ("govern-\nment", "", ["government"]),
        ("govern\u00ad\nment", "", ["government"]),
        ("Anglo-\nSaxon", "", ["anglo", "saxon"]),
        ("well-\nknown", "", ["well", "known"]),
        ("sky-\nboats", "", ["sky", "boats"]),
        ("some-\nthing", "Some thing, or something.", ["something"]),
        ("ships--\nand", "", ["ships", "and"]),
    ],
)
def test_a_hyphen_at_a_lines_end(read, split, more, words):
    wrapped = [textwrap.fill(text, 60, break_on_hyphens=False) for text in PARAGRAPHS]
    last = f"They talked all the way home in the dark, mostly of {split} again."
    assert read("\n\n".join([*wrapped, more, last]))[-1][11:-1] == words


LINES = {
    "as written": lambda lines: lines,
    "short ones": lambda lines: [line for line in lines if len(line) < 120],
    "all of one length": lambda lines: [line for line in lines if 65 < len(line) < 80],
    "with no last stop": lambda lines: [line[:-1] for line in lines if len(line) < 140],
    "tokenised": lambda lines: [" ".join(tokenize(line)) for line in lines if len(line) < 100],
    "eight words each": lambda lines: [" ".join(tokenize(line)[:8]) for line in lines],
    "a chat": lambda lines: [f"12/03/2024, 10:00 - Anna: {line[:12]}" for line in lines],
    "double-spaced": lambda lines: [part for line in lines for part in (line, "")],
    "the same line": lambda lines: ["the quick brown fox jumps over the lazy dog"] * 50,
}


@pytest.mark.parametrize("kind", LINES)
@pytest.mark.parametrize("count", [10, 2000])
def test_a_sentence_on_each_line_keeps_its_passages(read, sentences, kind, count):
    lines = LINES[kind](random.Random(0).sample(sentences, len(sentences)))[:count]
    assert read("\n".join(lines)) == [tokenize(line) for line in lines if line]


PAGE = """<!DOCTYPE html><html><head><title>Tab</title><style>p {color: red}</style></head>
<body><nav>Home</nav><h1>The caf&eacute;</h1><!-- a
note --><p>We don&rsquo;t
<b>m</b>ind.<p>One<br>two</p><script>var x = 1</script></body></html>"""


@pytest.mark.parametrize("name", ["page.html", "page.txt"])
def test_a_web_page_gives_its_text(read, name):
    assert read(PAGE, name) == [["the", "café"], ["we", "don't", "mind"], ["one"], ["two"]]


def test_a_folder_gives_its_prose_and_names_the_rest(tmp_path):
    others = {
        "notepad.txt": "The café isn’t shut.".encode("cp1252"),
        "reviews.csv": b"id,date,text\n1,2024-01-31,good film\n",
        "table.tsv.gz": gzip.compress(b"a\tb\n"),
        "vectors.txt": b"2 2\ntea 0.25 0.5\nopen -0.75 1.5\n",
        "lesson.ipynb": json.dumps({"cells": []}).encode(),
        "script.py": b"import os",
    }
    for name, content in {"story.txt": "The café.".encode(), "ids": b"12 7 9", **others}.items():
        (tmp_path / name).write_bytes(content)
    with pytest.warns(UserWarning, match="Left out 6") as caught:
        assert passages(tmp_path) == [["12", "7", "9"], ["the", "café"]]
    said = str(caught[0].message)
    assert [name for name in others if name not in said] == []
    assert "save it as UTF-8" in said
    assert "encoding=" not in said  # it would garble the story
    assert passages(tmp_path / "script.py") == [["import", "os"]]


def test_links_are_followed_once_and_a_broken_one_is_named(tmp_path):
    shelf, elsewhere = tmp_path / "shelf", tmp_path / "other" / "books"
    shelf.mkdir()
    elsewhere.mkdir(parents=True)
    (elsewhere / "tale.txt").write_text("a tale")
    try:
        for name, target in [("one", elsewhere), ("two", elsewhere), ("self", shelf)]:
            (shelf / name).symlink_to(target)
            (shelf / name).lstat()  # Wine makes no link, and does not say so
    except OSError:
        pytest.skip("this account may not make links")
    with warnings.catch_warnings(action="error"):
        assert passages(shelf) == [["a", "tale"]]
    (shelf / "gone").symlink_to(tmp_path / "nowhere")
    (shelf / "up").symlink_to(tmp_path)
    with pytest.warns(
        UserWarning, match=r"(?s)gone is a link to nothing.*up is a link to a folder"
    ):
        assert passages(shelf) == [["a", "tale"]]


def zipped():
    with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
        archive.writestr("word/document.xml", "<w:t>words</w:t>")
    return file.getvalue()


@pytest.mark.parametrize(
    ("name", "content", "said"),
    [
        ("essay.docx", zipped(), "word processor's document.*Save As.*plain .txt"),
        ("books.zip", zipped(), "an archive. Unpack it"),
        ("renamed.txt", zipped(), "an archive or an office document"),
        ("book.epub", zipped(), "an e-book"),
        ("paper.pdf", b"%PDF-1.4\n\xe2\xe3", "a PDF. Copy its text"),
        ("reviews.csv", b"id,text\n1,good\n", "a table.*from_sentences"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_another_kind_of_file_is_named_with_no_word_of_encodings(read, name, content, said):
    with pytest.raises(ValueError, match=said) as caught:
        read(content, name)
    assert "encoding=" not in str(caught.value)


@pytest.mark.parametrize("ending", ["gz", "bz2", "xz", "zst"])
def test_damage_anywhere_in_a_compressed_file_is_named(read, tmp_path, ending):
    with xopen(tmp_path / f"whole.{ending}", "wt", threads=0) as file:
        file.write("\n".join(PARAGRAPHS * 20))
    whole = (tmp_path / f"whole.{ending}").read_bytes()
    assert read(whole, f"a.{ending}") == BOOK * 20
    for damaged in (whole[:-20], whole[:10] + b"\xff" * 30 + whole[40:], b"plain words"):
        with pytest.raises(OSError, match=rf"a\.{ending}, which is cut off or damaged"):
            read(damaged, f"a.{ending}")


@pytest.mark.parametrize(
    ("path", "said"),
    [
        ("C:\temp\novel.txt", r"temp.*Put r before the quotes"),
        ('"tale.txt"', "extra quotation marks"),
        ("tale", "Did you mean tale.txt"),
        ("https://example.org/tale.txt", "Download it first"),
        ("Once upon a time " * 50, "and not its text"),
    ],
    ids=lambda value: value[:12],
)
def test_a_path_that_leads_nowhere_gets_its_cause(tmp_path, monkeypatch, path, said):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "tale.txt").write_text("a tale")
    with pytest.raises(FileNotFoundError, match=said):
        Corpus.from_files(path)


@pytest.mark.parametrize(
    ("sentences", "said"),
    [([{"text": "a b", "label": "x"}] * 9, r'row\["text"\]'), ({("a", "b"): ["c"]}, "values")],
)
def test_dicts_do_not_become_their_keys(sentences, said):
    with pytest.raises(ValueError, match=said):
        Corpus.from_sentences(sentences, 1)
