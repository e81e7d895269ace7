import pytest

from helpers import datasets
from helpers.language import passages


def test_the_three_sets_share_no_speech():
    sets = [set(part) for part in datasets.split_speeches()]
    assert len(set.union(*sets)) == sum(map(len, sets)) > 230


def test_a_query_is_taken_out_of_its_paragraph():
    long = "This one has all of eight words in it."
    task = passages.search_task([f"Too few. {long}\n", f"No match.\nIt began. {long} It ended.\n"])
    assert (task.queries, task.passages, [*task.speech]) == ([long], ["It began. It ended."], [1])


def test_bags_count_other_words_last():
    found = passages.bags(["Tax the tax, Sir", "", "navy"], ["navy", "tax"])
    assert found.toarray().tolist() == [[0, 2, 2], [0, 0, 0], [1, 0, 0]]


def test_a_folder_s_paragraphs_are_read_as_people_save_them(tmp_path):
    (tmp_path / "a.txt").write_bytes("\ufeffCafé one.\r\n\r\n***\r\n\r\nTwo.".encode())
    (tmp_path / "b.md").write_text("word " * 250)
    found = passages.read_passages(tmp_path)
    assert found[:2] == ["Café one.", "Two."]
    assert [len(one.split()) for one in found[2:]] == [200, 50]


@pytest.mark.parametrize(
    ("text", "said"),
    [("...", "no words"), ("Tax.", "needs several"), ("tax " * 30, "over 100 char")],
)
def test_too_little_or_too_much_is_explained(tmp_path, monkeypatch, text, said):
    monkeypatch.setattr(passages, "MOST_CHARACTERS", 100)
    (tmp_path / "a.txt").write_text(text)
    with pytest.raises(ValueError, match=said):
        passages.read_passages(tmp_path / "a.txt")
