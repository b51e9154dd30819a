import pytest

from lingoscope.errors import UsageError
from lingoscope.locations import data_folder
from lingoscope.outputs import check_output, output


def write(path, text):
    with output(path):
        path.write_text(text)


def test_only_an_unchanged_output_in_its_own_place_is_replaced(tmp_path):
    first, copy = tmp_path / "a.txt", tmp_path / "checked.txt"
    write(first, "one")
    write(first, "two")
    copy.write_text("two")
    first.write_text("one")
    for path, why in ((first, "has been changed"), (copy, "somebody's work")):
        with pytest.raises(UsageError, match=why):
            write(path, "three")
    assert (first.read_text(), copy.read_text()) == ("one", "two")


def test_a_file_edited_during_the_work_is_kept(tmp_path):
    check_output(path := tmp_path / "a.txt")
    path.write_text("typed meanwhile")
    with pytest.raises(UsageError):
        write(path, "result")


def test_a_damaged_ledger_errs_on_the_safe_side(tmp_path):
    data_folder().mkdir()
    (data_folder() / "outputs.sqlite").write_text("damaged" * 100)
    write(path := tmp_path / "a.txt", "one")
    with pytest.raises(UsageError):
        write(path, "two")
