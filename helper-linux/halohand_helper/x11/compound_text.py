"""Compound text, in which apps that predate `_NET_WM_NAME` give a title that Latin-1 cannot hold."""

import re

_PIECE = re.compile(
    rb"\x1b%G(?P<utf8>.*?)(?:\x1b%@|\Z)|\x1b(?P<escape>[ -/]+[0-~])|\x9b[0-?]*[ -/]*[@-~]"
    rb"|(?P<left>[!-~]+)|(?P<right>[\xa0-\xff]+)|(?P<blank>[\0\t\n ])",
    re.DOTALL,
)
_PARTS_OF_8859 = dict(zip(b"ABCDLGFHMVTY_bf", (*range(1, 12), 13, 14, 15, 16), strict=True))
_WIDE = {b"$A": "gb2312", b"$B": "euc_jp", b"$C": "euc_kr"}
# By the escape sequence that selects it, without the byte that says for which half.
_CODECS = {
    b"B": "ascii",
    b"J": "ascii",
    b"I": "shift_jis",
    **_WIDE,
    **{b"-%c" % final: f"iso8859_{part}" for final, part in _PARTS_OF_8859.items()},
}


def decode(data: bytes) -> str:
    """What is in a character set that is not known here becomes U+FFFD."""
    chosen = {"left": b"B", "right": b"-A"}
    text = []
    for piece in _PIECE.finditer(data):
        if escape := piece["escape"]:
            chosen["left" if b"(" in escape else "right"] = escape.translate(None, b"()")
        elif piece.lastgroup in chosen:
            text.append(_decode_run(piece[0], chosen[piece.lastgroup]))
        elif piece.lastgroup:
            text.append(piece[piece.lastgroup].decode(errors="replace"))
    return "".join(text)


def _decode_run(run: bytes, character_set: bytes) -> str:
    if character_set in _WIDE:
        run = bytes(byte | 0x80 for byte in run)
    return run.decode(_CODECS[character_set], errors="replace") if character_set in _CODECS else "\ufffd"
