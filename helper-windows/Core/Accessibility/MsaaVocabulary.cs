using static Halohand.UiaVocabulary;

namespace Halohand;

/// <summary>Reads MSAA's roles and states (ROLE_SYSTEM_* and STATE_SYSTEM_* of oleacc.h) as the protocol's.</summary>
public static class MsaaVocabulary
{
    public const int WindowRole = 0x09;

    private const int Unavailable = 0x1, Selected = 0x2, Focused = 0x4, Pressed = 0x8, Checked = 0x10, Mixed = 0x20, ReadOnly = 0x40,
        Expanded = 0x200, Collapsed = 0x400, Invisible = 0x8000, Offscreen = 0x10000, Focusable = 0x100000, Selectable = 0x200000,
        Protected = 0x20000000, HasPopup = 0x40000000;

    public static string RoleOf(int role) => role switch
    {
        0x02 => "menubar",
        0x03 => "scrollbar",
        0x08 => "alert",
        0x0B => "menu",
        0x0C => "menuitem",
        0x0D => "tooltip",
        0x0F => "document",
        0x12 => "dialog",
        0x14 => "group",
        0x15 => "separator",
        0x16 => "toolbar",
        0x17 => "status",
        0x18 => "table",
        0x19 => "columnheader",
        0x1A => "rowheader",
        0x1C => "row",
        0x1D => "cell",
        0x1E => "link",
        0x21 => "listbox",
        0x22 => "option",
        0x23 => "tree",
        0x24 => "treeitem",
        0x25 => "tab",
        0x26 => "tabpanel",
        0x28 => "img",
        0x29 => "text",
        0x2A => "textbox",
        0x2B or 0x38 or 0x39 or 0x3A or 0x3E => "button",
        0x2C => "checkbox",
        0x2D => "radio",
        0x2E or 0x2F => "combobox",
        0x30 => "progressbar",
        0x33 => "slider",
        0x34 => "spinbutton",
        0x3C => "tablist",
        _ => "generic",
    };

    /// <summary>The value and the default action are asked for only where they matter, since each is a call to the app.</summary>
    public static Facts FactsOf(int roleId, int state, string name, Rect? bounds, Func<string?> value, Func<string?> defaultAction)
    {
        bool Is(int flag) => (state & flag) != 0;
        var role = RoleOf(roleId);
        var opens = role == "menuitem" && Is(HasPopup);
        var editable = role == "textbox" && !Is(ReadOnly);
        var states = If(Is(Unavailable), States.Disabled) | If(Is(Selected) && role != "radio", States.Selected) | If(Is(Focused), States.Focused)
            | If(Is(Pressed), States.Pressed) | If(Is(Checked), States.Checked) | If(Is(Mixed), States.Mixed)
            | If(Is(Expanded), States.Expanded) | If(Is(Collapsed) || (opens && !Is(Expanded)), States.Collapsed)
            | If(editable, States.Editable) | If(Is(Protected), States.Password)
            | If(Is(Offscreen), States.Offscreen) | If(Is(Invisible) && !Is(Offscreen), States.Hidden);
        var text = !Is(Protected) && role is "textbox" or "combobox" or "slider" or "spinbutton" or "progressbar" or "cell" ? value() : null;
        // A menu that opens takes the person's keyboard, and a row's default action is a double click.
        var presses = !opens && role is "button" or "checkbox" or "radio" or "link" or "menuitem" or "tab" && !string.IsNullOrEmpty(defaultAction());
        return new(role == "menuitem" && Is(Checked) ? "menuitemcheckbox" : role, role == "cell" ? text ?? (Is(Protected) ? "" : name) : name)
        {
            Value = role == "cell" ? null : text,
            States = states,
            Abilities = If(Is(Focusable), Abilities.Focus) | If(Is(Selectable) && role is "option" or "row" or "cell" or "treeitem" or "tab", Abilities.Select),
            Actions = presses ? ["press"] : [],
            Bounds = bounds,
            HasText = role == "textbox",
        };
    }
}
