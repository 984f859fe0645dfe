"""Desktop entries, and which of them a running program has."""

from pathlib import Path

import pytest
from halohand_helper.programs.catalog import Known, matching
from halohand_helper.programs.entries import entries, parse
from halohand_helper.programs.processes import Process, package_id


def entry(command, more="", name="app"):
    return parse(name, Path("/app.desktop"), f"[Desktop Entry]\nType=Application\nName=App\nExec={command}\n{more}")


def running(executable, *argv):
    return Process(executable, argv, None, None)


@pytest.mark.parametrize(
    ("command", "file", "words"),
    [
        ("edit %F", "/a b; $x %c", ["edit", "/a b; $x %c"]),
        ("edit %U", "/a b#", ["edit", "file:///a%20b%23"]),
        ("edit %i %f --name=%c 100%%", None, ["edit", "--name=App", "100%"]),
        (r'"/my apps/edit" "\\$HOME"', None, ["/my apps/edit", "$HOME"]),
    ],
)
def test_a_file_is_always_one_word_of_the_command(command, file, words):
    assert entry(command).command(file) == words


def test_actions_and_translations_do_not_replace_the_entrys_own_keys():
    parsed = entry("env A=b edit", "Name[de]=Anwendung\n[Desktop Action new]\nExec=other")
    assert (parsed.name, parsed.program()) == ("App", ["edit"])


def test_a_broken_command_is_no_app():
    assert entry('edit "unclosed') is None


def test_the_persons_entry_hides_the_systems(tmp_path):
    for folder, more in (("home", "Hidden=true"), ("system", "")):
        (tmp_path / folder / "applications/kde").mkdir(parents=True)
        (tmp_path / folder / "applications/a.desktop").write_text(f"[Desktop Entry]\nType=Application\nExec=a\n{more}")
    (tmp_path / "system/applications/kde/b.desktop").write_text("[Desktop Entry]\nType=Application\nExec=b")
    assert list(entries({"XDG_DATA_HOME": f"{tmp_path}/home", "XDG_DATA_DIRS": f"{tmp_path}/system"})) == ["kde-b"]


def test_a_program_is_known_by_its_executable_and_by_its_class():
    vault = Known.of(entry("vault", "StartupWMClass=Vault", "org.vault"), "/usr/bin/vault")
    notes = Known.of(entry("notes", name="notes"), "/usr/bin/notes")
    assert matching([vault, notes], running("/tmp/renamed"), ["vault"]) == [vault.entry]
    assert matching([vault, notes], running("/usr/bin/vault"), ["Notes"]) == [notes.entry, vault.entry]


def test_a_program_is_not_named_after_the_entry_of_its_settings():
    known = [Known.of(entry(command), "/usr/bin/notes") for command in ("notes --preferences", "notes %U")]
    assert matching(known, running("/usr/bin/notes"), [])[0] == known[1].entry


def test_a_script_has_neither_its_interpreters_entry_nor_another_scripts():
    known = [
        Known.of(entry(command, more), "/usr/bin/python3")
        for command, more in (("python3", "Terminal=true"), ("python3 /a.py", ""), ("python3 /b.py", ""))
    ]
    assert matching(known, running("/usr/bin/python3", "python3", "/b.py"), []) == [known[2].entry]


def test_package_ids():
    assert package_id("[Application]\nruntime=x\nname=org.a.B\n\n[Instance]\nname=other\n", "") == "org.a.B"
    assert package_id("", "0::/user.slice/app.slice/snap.firefox.firefox-12.scope\n") == "firefox"
    assert package_id("", "0::/user.slice/session-2.scope\n") is None


def test_a_java_app_is_known_by_its_main_class():
    editor = Known.of(entry("jedit %U", name="jedit"), "/usr/share/jedit/jedit.sh")
    assert matching([editor], running("/jvm/bin/java"), ["org-gjt-sp-jedit-jEdit"]) == [editor.entry]
    assert matching([editor], running("/usr/bin/other"), ["not-jedit"]) == []
