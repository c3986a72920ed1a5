import json

import pytest

from fstgate.errors import InputError
from fstgate.files.marks import is_local_only, mark_local_only, sidecar


@pytest.mark.parametrize(
    ("terms", "marked"),
    [
        ({"transmission": "local-only"}, True),
        ({"transmission": " Local-Only"}, True),
        ({"segment": "held_out"}, True),
        ({"segment": "Gold_Standard "}, True),
        ({"segment": "development", "license": "CC0-1.0", "transmission": None}, False),
    ],
)
def test_a_sidecar_marks_its_file_alone(tmp_path, terms, marked):
    (tmp_path / "a.tsv.champollion.json").write_text(json.dumps(terms), encoding="utf-8-sig")
    assert is_local_only(tmp_path / "a.tsv") is marked
    assert not is_local_only(tmp_path / "a.csv")


@pytest.mark.parametrize("text", ["", "{", "[]", '{"transmission": "local_only"}'])
def test_a_mark_that_cannot_be_read_never_frees_the_text(tmp_path, text):
    sidecar(tmp_path / "a.tsv").write_text(text)
    with pytest.raises(InputError, match=r"a\.tsv\.champollion\.json"):
        is_local_only(tmp_path / "a.tsv")


def test_a_link_has_the_mark_of_its_file(tmp_path):
    (tmp_path / "a.tsv").touch()
    (tmp_path / "b.tsv").symlink_to(tmp_path / "a.tsv")
    mark_local_only(tmp_path / "a.tsv")
    assert is_local_only(tmp_path / "b.tsv")


def test_marking_keeps_the_other_terms(tmp_path):
    path = tmp_path / "a.tmx"
    sidecar(path).write_text('{"license": "nêhiyaw"}', encoding="utf-8")
    mark_local_only(path)
    mark_local_only(path)
    terms = json.loads(sidecar(path).read_bytes())
    assert terms == {"license": "nêhiyaw", "transmission": "local-only"}


def test_marking_leaves_a_damaged_sidecar_alone(tmp_path):
    sidecar(tmp_path / "a").write_text('{"license": ')
    with pytest.raises(InputError):
        mark_local_only(tmp_path / "a")
    assert sidecar(tmp_path / "a").read_text() == '{"license": '
