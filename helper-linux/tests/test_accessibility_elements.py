import asyncio

import pytest
from halohand_helper.accessibility.branch import Branch, beyond_face, flatten
from halohand_helper.accessibility.calls import NULL, own_paths
from halohand_helper.accessibility.contents import blocks_of, limited
from halohand_helper.accessibility.detail import formatting
from halohand_helper.accessibility.grid import address, parse_address
from halohand_helper.accessibility.gtk4 import given_name
from halohand_helper.accessibility.handles import Handles
from halohand_helper.accessibility.native import Role, State
from halohand_helper.accessibility.offsets import around, chromium_selection, from_units, to_units
from halohand_helper.accessibility.passwords import is_masked, without_masks
from halohand_helper.accessibility.toolkits import Toolkit, identify
from halohand_helper.accessibility.vocabulary import role_of, states_of
from halohand_helper.failure import Failure

PATH = "/org/a11y/atspi/accessible/42"


def branch(handle, role, name=None, *children):
    return Branch({"handle": handle, "role": role, **({"name": name} if name else {})}, list(children))


def test_a_child_in_another_process_is_not_taken_for_the_apps_object_at_that_path():
    children = [(":1.5", "/1"), (":1.6", "/2"), ("", "/3"), (":1.5", NULL), None]
    assert own_paths(children, ":1.5") == ["/1", "/3"]


def test_a_handle_leads_back_to_its_object():
    handles = Handles("run", 7, "start", ":1.5")
    assert handles.address(handles.of(PATH)) == (PATH, "", ())
    assert handles.address(handles.of("/org/gtk/a11y/ab_1", "cell", 3, 0)) == ("/org/gtk/a11y/ab_1", "cell", (3, 0))


@pytest.mark.parametrize(
    "owner", [("next", 7, "start", ":1.5"), ("run", 8, "start", ":1.5"), ("run", 7, "next", ":1.5")]
)
def test_a_handle_of_another_run_process_or_start_is_refused(owner):
    with pytest.raises(Failure) as raised:
        Handles("run", 7, "start", ":1.5").address(Handles(*owner).of(PATH))
    assert raised.value.code == "element_not_found"


@pytest.mark.parametrize("tail", ["/", "//1", " ", "ñ", "#cell,-1", "#cell,99999999999", "\n"])
def test_a_malformed_handle_never_reaches_the_app(tail):
    handles = Handles("run", 7, "start", ":1.5")
    with pytest.raises(Failure):
        handles.address(handles.of(PATH) + tail)


def test_offsets_count_code_points():
    text = "añ👍🏽z"
    assert [to_units(text, offset) for offset in range(6)] == [0, 1, 2, 4, 6, 7]
    assert [from_units(text, offset) for offset in range(8)] == [0, 1, 2, 2, 3, 3, 4, 5]


@pytest.mark.parametrize(
    ("caret", "said", "meant"),
    [(6, (2, 5), (3, 6)), (7, (6, 7), (7, 8)), (0, (0, 5), (0, 6)), (2, (0, 1), (0, 2)), (6, (3, 6), (3, 6))],
)
def test_chromiums_selection_after_an_emoji_is_put_right(caret, said, meant):
    assert chromium_selection("é👍 old 語", caret, *said) == meant


def test_an_excerpt_keeps_the_caret_in_its_middle_and_stays_in_the_text():
    assert [around(caret, 100, 10) for caret in (0, 50, 100)] == [(0, 10), (45, 55), (90, 100)]
    assert around(2, 4, 10) == (0, 4)


@pytest.mark.parametrize(
    ("drawn", "start", "masked"),
    [("●●●", "se", True), ("●", "●", True), ("xxx", "se", True), ("aaa", "aa", False), ("plain", "pl", False)],
)
def test_a_field_that_draws_a_mask_is_a_password(drawn, start, masked):
    assert is_masked(drawn, start) is masked


def test_a_name_does_not_tell_a_passwords_length():
    assert without_masks("Key •••••") == without_masks("Key ●●") == "Key "


@pytest.mark.parametrize(
    ("role", "name", "given"),
    [
        ("textbox", "GtkEntry", ""),
        ("textbox", "EditorSourceView", ""),
        ("generic", "HistoryPane", ""),
        ("button", "PayPal", "PayPal"),
        ("text", "GtkWidget", "GtkWidget"),
        ("button", "4 4", "4"),
        ("button", "S_elect all Select all", "Select all"),
        ("button", "Save as", "Save as"),
        ("tab", "Page _1", ""),
    ],
)
def test_gtk4_names_lose_what_the_toolkit_made_up(role, name, given):
    assert given_name(role, name) == given


def test_toolkits_are_recognised():
    found = [identify(*each) for each in [("GTK", "4.8.3", "a"), ("gtk", "3.24", "a"), ("gtk", "3.24", "soffice")]]
    assert found == [Toolkit.GTK4, Toolkit.GTK3, Toolkit.OFFICE]


def test_the_same_control_reads_the_same_in_every_toolkit():
    assert role_of(Toolkit.GTK3, Role.MENU, State.SELECTABLE) == role_of(Toolkit.QT, Role.MENU_ITEM, 0) == "menuitem"
    assert states_of(Toolkit.QT, "tab", State.ENABLED | State.FOCUSED) == ["selected"]
    assert states_of(Toolkit.GTK3, "button", State.SENSITIVE | State.CHECKED) == ["pressed"]
    assert states_of(Toolkit.GECKO, "button", State.ENABLED | State.PRESSED) == ["pressed"]
    assert states_of(Toolkit.GTK4, "checkbox", State.INDETERMINATE | State.CHECKED) == ["disabled", "mixed"]


@pytest.mark.parametrize(
    ("cell", "name"), [((0, 0), "A1"), ((6, 25), "Z7"), ((0, 26), "AA1"), ((1048575, 16383), "XFD1048576")]
)
def test_a_sheets_cells_go_by_their_addresses(cell, name):
    assert address(*cell) == name
    assert parse_address(f"Cell {name}") == cell


def test_formatting_is_put_in_plain_words():
    attributes = {"weight": "700", "style": "italic", "underline": "none", "size": "12.0pt", "family-name": '"Sans"'}
    assert formatting(attributes) == ["bold", "italic", "12pt", "Sans"]


def test_a_popup_that_is_also_in_the_tree_comes_once():
    window = branch("w", "window", None, branch("m", "menu", None, branch("i", "menuitem", "New")))
    elements, truncated = flatten([window, branch("m", "menu"), branch("p", "menu")], 10)
    assert [(each["handle"], each.get("parent")) for each in elements] == [("w", None), ("m", 0), ("i", 1), ("p", None)]
    assert not truncated
    assert flatten([window], 2)[1]


def test_a_rows_label_names_it_and_its_controls_stay():
    row = branch(
        "r", "listitem", None, branch("b", "generic", None, branch("t", "text", "Wi-Fi"), branch("s", "switch", "On"))
    )
    assert row.label() == "Wi-Fi"
    row.children = beyond_face(row.children)
    assert [each.role for each in row.descendants()] == ["generic", "switch"]


def test_a_page_is_read_as_lines_in_order_up_to_the_limit():
    sentence = branch(
        "p",
        "paragraph",
        None,
        branch("p#run,0", "text", "See"),
        branch("l", "link", "this"),
        branch("p#run,1", "text", "."),
    )
    row = branch("r", "row", None, branch("a", "cell", "A"), branch("b", "cell", None, branch("c", "button", "Go")))
    page = branch("d", "document", "Title", branch("h", "heading", "Top"), sentence, branch("t", "table", None, row))
    assert [block["text"] for block in asyncio.run(limited(blocks_of(page), 100))["blocks"]] == [
        "Top",
        "See this.",
        "A\tGo",
    ]
    assert asyncio.run(limited(blocks_of(page), 5)) == {
        "blocks": [{"handle": "h", "text": "Top"}, {"handle": "p", "text": "Se"}],
        "truncated": True,
    }
