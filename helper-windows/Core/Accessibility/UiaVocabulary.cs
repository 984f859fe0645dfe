using System.Globalization;

namespace Halohand;

/// <summary>The ids of UIAutomationClient.h. A read caches every one of these.</summary>
public enum UiaProperty
{
    RuntimeId = 30000, BoundingRectangle = 30001, ProcessId = 30002, ControlType = 30003, Name = 30005, HasKeyboardFocus = 30008,
    IsKeyboardFocusable = 30009, IsEnabled = 30010, HelpText = 30013, IsPassword = 30019, NativeWindowHandle = 30020,
    IsOffscreen = 30022, FrameworkId = 30024, IsExpandCollapsePatternAvailable = 30028, IsGridItemPatternAvailable = 30029,
    IsGridPatternAvailable = 30030, IsInvokePatternAvailable = 30031, IsRangeValuePatternAvailable = 30033,
    IsScrollItemPatternAvailable = 30035, IsSelectionItemPatternAvailable = 30036, IsTextPatternAvailable = 30040,
    IsTogglePatternAvailable = 30041, IsValuePatternAvailable = 30043, ValueValue = 30045, ValueIsReadOnly = 30046,
    RangeValueValue = 30047, RangeValueIsReadOnly = 30048, RangeValueMinimum = 30049, RangeValueMaximum = 30050,
    ScrollHorizontallyScrollable = 30057, ScrollVerticallyScrollable = 30058, GridRowCount = 30062, GridColumnCount = 30063,
    GridItemRow = 30064, GridItemColumn = 30065, ExpandCollapseExpandCollapseState = 30070, WindowIsModal = 30077,
    SelectionItemIsSelected = 30079, ToggleToggleState = 30086, AriaRole = 30101, AriaProperties = 30102,
    IsVirtualizedItemPatternAvailable = 30109,
}

/// <summary>Reads UI Automation's properties as the protocol's roles, states and abilities.</summary>
public static class UiaVocabulary
{
    private const int FirstControlType = 50000, Edit = 50004, ListItem = 50007, DataItem = 50029, Document = 50030;

    // In the order of the control types' ids.
    private static readonly string[] Roles =
    [
        "button", "group", "checkbox", "combobox", "textbox", "link", "img", "listitem", "list", "menu",
        "menubar", "menuitem", "progressbar", "radio", "scrollbar", "slider", "spinbutton", "status", "tablist", "tab",
        "text", "toolbar", "tooltip", "tree", "treeitem", "generic", "group", "generic", "table", "row",
        "document", "button", "window", "generic", "row", "columnheader", "table", "generic", "separator", "generic",
        "toolbar",
    ];

    private static readonly HashSet<string> AriaRoles =
        ["alert", "dialog", "form", "heading", "listbox", "option", "paragraph", "radiogroup", "region", "row", "rowheader", "columnheader", "switch", "tabpanel"];

    /// <summary>An element that lacks a pattern gives that pattern's defaults, so each value counts only with its pattern.</summary>
    public static Facts FactsOf(Func<UiaProperty, object?> get)
    {
        bool Is(UiaProperty property) => get(property) is true;
        string Text(UiaProperty property) => get(property) as string ?? "";
        int Whole(UiaProperty property) => get(property) as int? ?? 0;
        double Number(UiaProperty property) => get(property) is double number && double.IsFinite(number) ? number : 0;

        var type = Whole(UiaProperty.ControlType);
        var (valued, ranged) = (Is(UiaProperty.IsValuePatternAvailable), Is(UiaProperty.IsRangeValuePatternAvailable));
        var toggle = Is(UiaProperty.IsTogglePatternAvailable) ? Whole(UiaProperty.ToggleToggleState) : (int?)null;
        // 0 is collapsed, 1 and 2 are expanded, and 3 is a leaf.
        var expansion = Is(UiaProperty.IsExpandCollapsePatternAvailable) ? Whole(UiaProperty.ExpandCollapseExpandCollapseState) : 3;
        var (selectable, texted) = (Is(UiaProperty.IsSelectionItemPatternAvailable), Is(UiaProperty.IsTextPatternAvailable));
        var writable = valued && !Is(UiaProperty.ValueIsReadOnly);
        var inGrid = Is(UiaProperty.IsGridItemPatternAvailable);
        var (secret, aria) = (Is(UiaProperty.IsPassword), Text(UiaProperty.AriaProperties));

        var role = Roles.ElementAtOrDefault(type - FirstControlType) ?? "generic";
        role = role switch
        {
            _ when AriaRoles.Contains(Text(UiaProperty.AriaRole)) => Text(UiaProperty.AriaRole),
            "document" when writable => "textbox",
            "row" or "generic" or "text" when inGrid && (type != DataItem || valued || !selectable || Text(UiaProperty.AriaRole) != "") => "cell",
            "menuitem" when toggle is not null => "menuitemcheckbox",
            "menuitem" when selectable && expansion == 3 && Is(UiaProperty.SelectionItemIsSelected) => "menuitemradio",
            "window" when Is(UiaProperty.WindowIsModal) => "dialog",
            _ => role,
        };
        var selected = selectable && Is(UiaProperty.SelectionItemIsSelected);
        // A web page's value is its address. Its text is read from its elements, as the whole shows each password's length.
        var field = type == Edit || (type == Document && (writable || !valued));
        var editable = field ? writable || (!valued && texted && Is(UiaProperty.IsKeyboardFocusable)) : writable && role is "combobox" or "spinbutton" && texted;
        var states = If(Is(UiaProperty.HasKeyboardFocus), States.Focused) | If(!Is(UiaProperty.IsEnabled), States.Disabled)
            | If(toggle == 1, role == "button" ? States.Pressed : States.Checked) | If(toggle == 2, States.Mixed)
            | If(selected, role is "radio" or "menuitemradio" ? States.Checked : States.Selected)
            | If(expansion == 0, States.Collapsed) | If(expansion is 1 or 2, States.Expanded)
            | If(editable, States.Editable) | If(role == "textbox" && (type == Document || aria.Contains("multiline=true")), States.Multiline)
            | If(Is(UiaProperty.WindowIsModal), States.Modal) | If(aria.Contains("invalid=true"), States.Invalid)
            | If(secret, States.Password) | If(Is(UiaProperty.IsOffscreen), States.Offscreen);

        var abilities = If(Is(UiaProperty.IsKeyboardFocusable), Abilities.Focus)
            | If(writable && (editable || role == "cell"), Abilities.SetText) | If(texted && field, Abilities.SelectText)
            | If(ranged && !Is(UiaProperty.RangeValueIsReadOnly), Abilities.SetNumber) | If(selectable, Abilities.Select)
            | If(Is(UiaProperty.IsScrollItemPatternAvailable), Abilities.Reveal);

        List<string> actions = [];
        // Invoking a row opens it, as a double click does.
        var opens = type is ListItem or DataItem || role == "treeitem";
        if (Is(UiaProperty.IsInvokePatternAvailable) && opens && selectable) actions.Add("open");
        else if (Is(UiaProperty.IsInvokePatternAvailable) ? !field && expansion == 3 || role == "button" : selectable && role == "radio") actions.Add("press");
        if (toggle is not null) actions.Add("toggle");
        if (expansion != 3) actions.Add(expansion == 0 ? "expand" : "collapse");

        var name = Text(UiaProperty.Name) is { Length: > 0 } own ? own : Text(UiaProperty.HelpText);
        var value = ranged ? Number(UiaProperty.RangeValueValue).ToString(CultureInfo.InvariantCulture)
            : valued && role is not ("document" or "link" or "row" or "treeitem" or "listitem") ? Text(UiaProperty.ValueValue) : null;
        // A grid names a cell by its place, and a cell is found by what it shows. A sheet's cell is named by its address.
        if (role == "cell" && !secret && value is not null && Text(UiaProperty.FrameworkId) == "WinForm") (name, value) = (value, null);
        return new(role, name)
        {
            Value = value,
            States = states,
            Abilities = abilities,
            Actions = actions,
            Bounds = get(UiaProperty.BoundingRectangle) is double[] and [var x, var y, var width, var height] && double.IsFinite(x + y + width + height)
                ? new((int)x, (int)y, (int)width, (int)height)
                : null,
            Range = ranged ? (Number(UiaProperty.RangeValueMinimum), Number(UiaProperty.RangeValueMaximum)) : null,
            Table = Is(UiaProperty.IsGridPatternAvailable) ? (Whole(UiaProperty.GridRowCount), Whole(UiaProperty.GridColumnCount)) : null,
            Cell = inGrid ? (Whole(UiaProperty.GridItemRow), Whole(UiaProperty.GridItemColumn)) : null,
            IsWindow = Whole(UiaProperty.NativeWindowHandle) != 0,
            HasText = field && (texted || (valued && role == "textbox")),
            Scrolls = Is(UiaProperty.ScrollVerticallyScrollable) || Is(UiaProperty.ScrollHorizontallyScrollable),
        };
    }

    /// <summary>Where a scroll position lands, in percent, or -1 to leave it. <c>viewSize</c> is the percentage that shows.</summary>
    public static double ScrolledTo(double percent, double viewSize, int viewPixels, int byPixels)
    {
        if (byPixels == 0 || percent < 0 || viewSize is <= 0 or >= 100 || viewPixels <= 0) return -1;
        var hiddenPixels = (viewPixels * 100 / viewSize) - viewPixels;
        return Math.Clamp(percent + (byPixels * 100 / hiddenPixels), 0, 100);
    }

    internal static T If<T>(bool condition, T flag) where T : struct => condition ? flag : default;
}
