"""Turning accessibility on for an app that starts, and the toolkits that need more care."""

import asyncio
from types import SimpleNamespace

import pytest
from halohand_helper.accessibility import calls, switches
from halohand_helper.accessibility.focus import likeliest
from halohand_helper.accessibility.java import mended_text
from halohand_helper.accessibility.switches import switched_on, why_treeless


def test_the_persons_own_modules_stay():
    env = switched_on({"GTK_MODULES": "canberra:gail", "NO_AT_BRIDGE": "1", "PATH": "/bin"}, ["true"])
    assert env["GTK_MODULES"] == "canberra:gail:atk-bridge"
    assert not {"NO_AT_BRIDGE", "JAVA_TOOL_OPTIONS"} & env.keys()


@pytest.mark.parametrize(("wrapped", "installed"), [(True, True), (False, True), (True, False)])
def test_java_is_told_to_load_only_a_wrapper_that_it_has(tmp_path, monkeypatch, wrapped, installed):
    monkeypatch.setattr(switches, "_JAVA_WRAPPER", tmp_path / "wrapper.jar")
    for name in ("bin/java", *["lib/libatk-wrapper.so"] * wrapped, *["wrapper.jar"] * installed):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).touch(mode=0o755)
    options = switched_on({"PATH": f"{tmp_path}/bin", "JAVA_TOOL_OPTIONS": "-Xmx1g"}, ["java"])["JAVA_TOOL_OPTIONS"]
    assert options.startswith("-Xmx1g")
    assert ("AtkWrapper" in options) == (wrapped and installed)


@pytest.mark.parametrize(
    ("files", "words"),
    [
        ({"libawt_xawt.so", "libgtk-3.so.0", "libatk-bridge-2.0.so.0"}, "libatk-wrapper-java-jni"),
        ({"libgtk-x11-2.0.so.0", "libgail.so"}, "libatk-adaptor"),
        ({"libtk8.6.so"}, "Tk"),
        ({"libXt.so.6"}, "toolkit"),
        (None, "another machine"),
    ],
)
def test_a_missing_tree_has_its_cause(files, words):
    assert words in why_treeless(files)


@pytest.mark.parametrize("files", [{"libQt5Gui.so.5"}, {"libawt_xawt.so", "libatk-wrapper.so.6"}])
def test_an_app_that_has_what_it_takes_may_yet_show_a_tree(files):
    assert why_treeless(files) is None


def test_javas_text_is_read_past_an_emoji_that_straddles_two_pieces():
    text = "a" * 63 + "🍎" + "ä" * 130
    units = [*map(ord, text[:63]), 0xD83C, 0xDF4E, *map(ord, text[64:])]
    replies = {calls.method("Text.GetCharacterAtOffset", "i", at): unit for at, unit in enumerate(units)}
    replies |= {calls.text_between(128, 192): "ä" * 64, calls.text_between(192, 195): "ä" * 3}

    async def ask(_path, *asked):
        return [replies.get(call, "") for call in asked]

    assert asyncio.run(mended_text(SimpleNamespace(ask=ask), "/", 0, len(units))) == text


def test_a_field_has_the_focus_rather_than_the_buttons_that_lend_it_theirs():
    focused = [{"role": role, "states": ["focused"]} for role in ("generic", "textbox", "button")]
    assert likeliest(focused)["role"] == "textbox"
