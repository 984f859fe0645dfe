from halohand_helper.overlay.card_text import bounded


def test_long_text_keeps_both_ends():
    assert bounded("/usr/" + "x" * 1000 + "/tool", 11) == "/usr/…/tool"


def test_line_breaks_cannot_push_the_buttons_off_the_screen():
    assert bounded("a\nb\nc\nd", 100, lines=2) == "a\nb ↵ c ↵ d"


def test_a_name_cannot_reverse_or_cut_off_the_text_after_it():
    assert bounded("a\u202eb\0c\u2029", 100) == "a\ufffdb\ufffdc\ufffd"
