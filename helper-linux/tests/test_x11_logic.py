"""The parts of input and capture that need no X server."""

import io
import random

import pytest
from halohand_helper import toolkit
from halohand_helper.encoding import encode
from halohand_helper.failure import Failure
from halohand_helper.keysyms import Stroke, keysym_of, read_layout
from halohand_helper.parts import Rect
from halohand_helper.rectangles import around, grown, overlap, way_into
from halohand_helper.x11 import window_manager
from halohand_helper.x11.journal import claim
from PIL import Image
from Xlib import XK, X

KEYMAP = b"""xkb_keymap {
  xkb_keycodes { <A> = 29; <B> = 49; <C> = 86; <D> = 35; <E> = 187; };
  xkb_types {
    type "ONE_LEVEL" { modifiers = none; };
    type "FOUR" { modifiers = Shift+Mod5; map[Shift] = 2; map[Mod5] = 3; map[Shift+Mod5] = 4; };
  };
  xkb_compat { };
  xkb_symbols {
    key <A> { type = "FOUR", [ z, Z, EuroSign, parenleft ], [ Cyrillic_zhe, Cyrillic_ZHE ] };
    key <B> { [ dead_circumflex ] };
    key <C> { [ KP_Add ] };
    key <E> { [ parenleft ] };
  };
};"""


@pytest.mark.parametrize(
    ("character", "stroke"),
    [
        ("z", Stroke(29)),
        ("Z", Stroke(29, X.ShiftMask)),
        ("€", Stroke(29, X.Mod5Mask)),
        ("Ж", Stroke(29, X.ShiftMask, 1)),
        ("(", Stroke(29, X.ShiftMask | X.Mod5Mask)),
        ("^", None),
        ("+", None),
    ],
)
def test_a_character_comes_from_a_usual_key_and_never_from_a_dead_or_keypad_one(character, stroke):
    assert read_layout(KEYMAP).get(keysym_of(character)) == stroke


def test_named_keys_and_white_space_have_their_keysyms():
    names = ["Enter", "\n", "\t", "PageDown", "Backspace", "Space", "F24", "👍"]
    keysyms = [XK.XK_Return, XK.XK_Return, XK.XK_Tab, XK.XK_Next, XK.XK_BackSpace, 0x20, XK.XK_F24, 0x101F44D]
    assert list(map(keysym_of, names)) == keysyms


@pytest.mark.parametrize("key", ["\x1b", "\x7f", "\r", "NoSuchKey"])
def test_what_no_key_types_is_refused(key):
    with pytest.raises(Failure) as refusal:
        keysym_of(key)
    assert refusal.value.code == "invalid_argument"


def test_chromium_is_known_whatever_toolkits_it_has_loaded():
    assert toolkit.recognise(["libgtk-3.so.0", "libQt5XcbQpa.so.5", "chrome_100_percent.pak"]).newest_keyboard_only
    assert toolkit.recognise(["libgtk-3.so.0", "libQt6XcbQpa.so.6"]).needs_sent_keys
    assert not toolkit.recognise(["libgtk-4.so.1"]).takes_sent_keys
    assert not toolkit.recognise(["libXt.so.6"]).pastes


def test_the_wheel_never_scrolls_further_than_asked_but_for_its_first_notch():
    chromium, gtk = toolkit.recognise(["chrome_100_percent.pak"]), toolkit.recognise(["libgtk-3.so.0"])
    assert [chromium.notches(pixels, 1000) for pixels in (0, 5, -359, 360)] == [0, 1, 2, 3]
    assert gtk.notches(450, 1000) == 4


@pytest.mark.parametrize("name", ["Mutter", "GNOME Shell", "Mutter (Muffin)", "Mutter(Gala)"])
def test_mutters_relatives_get_no_second_pointer(name):
    assert window_manager.recognise(name).crashes_on_removal


@pytest.mark.parametrize("kind", ["jpeg", "png"])
def test_noise_is_shrunk_until_it_fits(kind):
    noise = Image.frombytes("RGB", (900, 600), random.Random(1).randbytes(900 * 600 * 3))
    data, size = encode(noise, kind, 800, 50_000)
    assert len(data) <= 50_000
    assert Image.open(io.BytesIO(data)).size == size
    assert size[0] / size[1] == pytest.approx(1.5, abs=0.02)


def test_shadows_that_would_leave_no_window_are_ignored():
    assert grown(Rect(0, 0, 100, 80), [10, 20, 5, 15], -1) == Rect(10, 5, 70, 60)
    assert grown(Rect(0, 0, 100, 80), [90, 90, 0, 0], -1) == Rect(0, 0, 100, 80)


def test_rectangles():
    assert overlap(Rect(0, 0, 10, 10), Rect(10, 0, 5, 5)) is None
    assert overlap(Rect(0, 0, 10, 10), Rect(-5, 8, 8, 8)) == Rect(0, 8, 3, 2)
    assert around([Rect(0, 0, 10, 10), Rect(-5, 8, 8, 8)]) == Rect(-5, 0, 15, 16)
    assert way_into(Rect(0, 0, 100, 100), 130, 50, 10) == (-40, 0)


def test_a_journal_is_claimed_once(tmp_path):
    (tmp_path / "hand").write_text('{"pair": "halohand 1"}')
    assert [claim(tmp_path / "hand"), claim(tmp_path / "hand")] == [{"pair": "halohand 1"}, {}]
    assert not list(tmp_path.iterdir())
