"""AT-SPI's roles and states in the protocol's words, so that the same control reads the same in every toolkit."""

from .native import Role, State
from .toolkits import Toolkit

_NATIVE = {
    "window": (Role.FRAME, Role.WINDOW),
    "dialog": (Role.DIALOG, Role.FILE_CHOOSER, Role.COLOR_CHOOSER, Role.FONT_CHOOSER),
    "alert": (Role.ALERT, Role.NOTIFICATION, Role.INFO_BAR),
    "group": (Role.GROUPING, Role.ARTICLE),
    "form": (Role.FORM,),
    "region": (Role.LANDMARK,),
    "document": (Role.DOCUMENT_FRAME, *range(Role.DOCUMENT_SPREADSHEET, Role.DOCUMENT_EMAIL + 1)),
    "scrollarea": (Role.SCROLL_PANE,),
    "terminal": (Role.TERMINAL,),
    "canvas": (Role.CANVAS, Role.DRAWING_AREA),
    "menubar": (Role.MENU_BAR,),
    "menu": (Role.MENU, Role.POPUP_MENU),
    "menuitem": (Role.MENU_ITEM,),
    "menuitemcheckbox": (Role.CHECK_MENU_ITEM,),
    "menuitemradio": (Role.RADIO_MENU_ITEM,),
    "toolbar": (Role.TOOL_BAR,),
    "status": (Role.STATUS_BAR,),
    "tooltip": (Role.TOOL_TIP,),
    "separator": (Role.SEPARATOR,),
    "button": (Role.PUSH_BUTTON, Role.TOGGLE_BUTTON, Role.PUSH_BUTTON_MENU),
    "checkbox": (Role.CHECK_BOX,),
    "switch": (Role.SWITCH,),
    "radio": (Role.RADIO_BUTTON,),
    "combobox": (Role.COMBO_BOX,),
    "textbox": (Role.TEXT, Role.ENTRY, Role.PASSWORD_TEXT, Role.EDITBAR, Role.DATE_EDITOR),
    "slider": (Role.SLIDER, Role.DIAL),
    "spinbutton": (Role.SPIN_BUTTON,),
    "link": (Role.LINK,),
    "progressbar": (Role.PROGRESS_BAR, Role.LEVEL_BAR),
    "scrollbar": (Role.SCROLL_BAR,),
    "tablist": (Role.PAGE_TAB_LIST,),
    "tab": (Role.PAGE_TAB,),
    "list": (Role.LIST, Role.DESCRIPTION_LIST),
    "listitem": (Role.LIST_ITEM,),
    "listbox": (Role.LIST_BOX,),
    "tree": (Role.TREE, Role.TREE_TABLE),
    "treeitem": (Role.TREE_ITEM,),
    "table": (Role.TABLE,),
    "row": (Role.TABLE_ROW,),
    "cell": (Role.TABLE_CELL,),
    "columnheader": (Role.COLUMN_HEADER, Role.TABLE_COLUMN_HEADER),
    "rowheader": (Role.ROW_HEADER, Role.TABLE_ROW_HEADER),
    "heading": (Role.HEADING,),
    "paragraph": (Role.PARAGRAPH,),
    "text": (Role.LABEL, Role.STATIC, Role.CAPTION),
    "img": (Role.IMAGE, Role.ICON, Role.ANIMATION, Role.CHART),
}
_WORDS = {number: word for word, numbers in _NATIVE.items() for number in numbers}

MENU_ITEMS = frozenset({"menuitem", "menuitemcheckbox", "menuitemradio"})
RANGES = frozenset({"slider", "spinbutton", "progressbar", "scrollbar"})
FIELDS = frozenset({"textbox", "spinbutton", "terminal"})
PARAGRAPHS = frozenset({"paragraph", "heading"})
CELLS = frozenset({"cell", "columnheader", "rowheader"})
CHECKS = frozenset({"checkbox", "switch", "radio", "menuitemcheckbox", "menuitemradio"})
CONTROLS = MENU_ITEMS | FIELDS | CHECKS | {"button", "combobox", "slider", "link", "tab", "option"}
_SELECTABLE = frozenset({"tab", "listitem", "option", "treeitem", "row", "cell", "img"})


def role_of(toolkit: Toolkit, role: int, state: int) -> str:
    """The role as far as it can be told without the element's surroundings."""
    if role == Role.MENU and state & State.SELECTABLE and toolkit.gtk3_widgets:
        # GTK 3 makes one object of a submenu and the item that opens it.
        return "menuitem"
    if role == Role.MENU_ITEM and state & (State.CHECKABLE | State.CHECKED):
        return "menuitemcheckbox"
    if role == Role.SECTION and state & State.EDITABLE and state & State.FOCUSABLE:
        return "textbox"
    return _WORDS.get(role, "generic")


def is_editable(toolkit: Toolkit, role: str, state: int) -> bool:
    says_so = state & State.EDITABLE or (toolkit is Toolkit.QT and role == "spinbutton")
    return bool(says_so and not state & State.READ_ONLY)


def is_enabled(state: int) -> bool:
    """LibreOffice leaves SENSITIVE out, and GTK 4 ENABLED."""
    return bool(state & (State.SENSITIVE | State.ENABLED))


def states_of(toolkit: Toolkit, role: str, state: int) -> list[str]:
    found = []
    if toolkit is Toolkit.QT and role == "tab" and state & State.FOCUSED:
        # Qt calls the tab in front focused, wherever the focus is.
        state = state & ~State.FOCUSED | State.SELECTED
    # LibreOffice calls every panel around the focus focused too.
    if state & State.FOCUSED and not (toolkit is Toolkit.OFFICE and role in ("generic", "scrollarea")):
        found.append("focused")
    if role in CONTROLS and not is_enabled(state):
        found.append("disabled")
    if state & State.INDETERMINATE and role in CHECKS:
        found.append("mixed")
    elif role == "button" and state & (State.CHECKED | State.PRESSED):
        found.append("pressed")
    elif state & State.CHECKED or (role in CHECKS and state & State.PRESSED):
        found.append("checked")
    if state & State.SELECTED and role in _SELECTABLE:
        found.append("selected")
    if state & State.EXPANDED:
        found.append("expanded")
    elif state & State.EXPANDABLE and role != "combobox":
        found.append("collapsed")
    if role in FIELDS or role in ("combobox", "document", "paragraph", "heading"):
        if is_editable(toolkit, role, state):
            found.append("editable")
        if state & State.MULTI_LINE and role == "textbox":
            found.append("multiline")
    if state & State.MODAL:
        found.append("modal")
    if state & State.INVALID_ENTRY:
        found.append("invalid")
    return found
