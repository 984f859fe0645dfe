"""Titles as Xlib writes them."""

import pytest
from halohand_helper.x11.compound_text import decode


@pytest.mark.parametrize(
    ("data", "text"),
    [
        (b"caf\xe9 menu", "café menu"),
        (b"\x1b-L\xbc\xd8\xe0 2 \x1b-A\xf1", "Мир 2 ñ"),
        (b"\x1b$(BF|K\\\x1b(B.txt", "日本.txt"),
        (b"\x1b$)C\xc7\xd1 a", "한 a"),
        (b"a \x1b%G\xf0\x9f\x91\x8d\x1b%@ \xe9", "a 👍 é"),
        (b"\x9b2]\x1b-H\xe0\x9b]", "\u05d0"),
        (b"\x1b$(Zab\x1b(Bc\x1b", "\ufffdc"),
    ],
)
def test_a_title_reads_as_it_is_shown(data, text):
    assert decode(data) == text
