"""Command lines of desktop entries that stray from the usual."""

import asyncio

import pytest
from halohand_helper.failure import Failure
from halohand_helper.programs.entries import parse
from halohand_helper.programs.launch import launch


def source(command, more=""):
    return f"[Desktop Entry]\nType=Application\nExec={command}\n{more}"


@pytest.mark.parametrize("command", ['sh -c "true %f"', "sh -c \"true '%F'\""])
def test_a_files_name_is_never_run_by_an_entrys_shell(command, tmp_path, monkeypatch):
    (tmp_path / "applications").mkdir()
    (tmp_path / "applications/edit.desktop").write_text(source(command))
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path))

    def start(name):
        (tmp_path / name).touch()
        return asyncio.run(launch({"entry": "edit", "file": str(tmp_path / name), "env": {}, "background": False}))

    assert start("año-1.txt")
    for name in ("a;true", "a'b", "$(true)", "a b", "a\n"):
        with pytest.raises(Failure, match="for commands"):
            start(name)


@pytest.mark.parametrize("command", ['edit "%f"', "edit --open=%f", 'sh -c "edit %u"', 'sh -c "edit $1" sh %F'])
def test_a_path_that_stays_one_word_can_hold_anything(command):
    assert not parse("edit", None, source(command)).would_misread("/a b;'")


def test_the_program_is_found_behind_the_options_of_env():
    assert parse("edit", None, source("env -u DISPLAY A=b edit -n")).program() == ["edit", "-n"]


def test_only_a_line_feed_ends_a_line():
    assert parse("edit", None, source("edit\r", "Comment=a\u2028Exec=other")).program() == ["edit"]
