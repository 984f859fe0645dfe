namespace Halohand;

/// <summary>Turns an element into the protocol's shapes. A password's text is withheld here, for every operation.</summary>
public static class Describe
{
    private const int MaxDepth = 200;

    public static Data Element(Known known, States more, int valueLength, bool withCaret = false)
    {
        var facts = known.Node.Facts;
        var states = facts.States | more | (known.Secret ? States.Password : 0);
        if (states.HasFlag(States.Hidden)) states &= ~States.Offscreen;
        var element = new Data
        {
            ["handle"] = known.Handle,
            ["role"] = facts.Role,
            ["name"] = NameOf(known) is { Length: > 0 } name ? name : null,
            ["states"] = states == 0 ? null : Words(states),
            ["table"] = facts.Table is var (rows, columns) ? new Data { ["rows"] = rows, ["columns"] = columns } : null,
            ["cell"] = facts.Cell is var (row, column) ? new Data { ["row"] = row, ["column"] = column } : null,
        };
        if (known.Secret) return element;
        // A document's content is in its children, and costs a whole copy to ask for.
        var field = facts.HasText && (withCaret || facts.Role != "document") ? known.Node.Text() : facts.Value is { } value ? new(value) : null;
        if (field is not null) AddText(element, field, valueLength, withCaret || facts.Is(States.Focused));
        return element;
    }

    public static Data Detail(Known known, Window window, int valueLength)
    {
        var facts = known.Node.Facts;
        var (view, hidden, scroller) = Surroundings(known, window);
        var shown = facts.Bounds?.Intersect(view) is { IsEmpty: false } part && !hidden && !facts.Is(States.Offscreen) ? part : (Rect?)null;
        var away = shown is null && facts.Bounds is { IsEmpty: false };
        var detail = Element(known, hidden ? States.Hidden : away ? States.Offscreen : 0, valueLength, withCaret: true);
        var usable = !facts.Is(States.Disabled);
        var abilities = known.Secret ? facts.Abilities & (Abilities.Focus | Abilities.Reveal) : facts.Abilities;
        detail["bounds"] = shown?.From(window.Bounds.Origin).ToData();
        detail["actions"] = usable ? facts.Actions : [];
        detail["abilities"] = Words(usable ? abilities : abilities & Abilities.Reveal);
        detail["range"] = !known.Secret && facts.Range is var (min, max) ? new Data { ["min"] = min, ["max"] = max } : null;
        if (detail.Has("selection") && known.Node.Formatting().ToList() is { Count: > 0 } formatting) detail["formatting"] = formatting;
        if (away && !hidden && scroller is { IsEmpty: false } port && facts.Bounds is { } bounds)
        {
            var by = bounds.Middle - port.Middle;
            detail["beyond"] = new Data
            {
                ["at"] = (port.Middle - window.Bounds.Origin).ToData(),
                ["dx"] = bounds.Right <= port.X || bounds.X >= port.Right ? by.X : 0,
                ["dy"] = bounds.Bottom <= port.Y || bounds.Y >= port.Bottom ? by.Y : 0,
            };
        }
        return detail;
    }

    /// <summary>Some toolkits name a field that has no label by its content.</summary>
    public static string NameOf(Known known) =>
        known.Node.Facts is var facts && known.Secret && facts.Name == facts.Value ? "" : Offsets.WithLineFeeds(facts.Name);

    public static bool Clips(Facts facts) => facts.Scrolls || facts.Role is "table" or "tree" or "listbox" or "list" or "scrollarea" or "document";

    /// <summary>What part of the screen can show the element, whether it is shut away, and the nearest thing that scrolls it.</summary>
    public static (Rect View, bool Hidden, Rect? Scroller) Surroundings(Known known, Window window)
    {
        var (view, hidden, scroller) = (window.Popups.Aggregate(window.Frame, (all, popup) => all.Union(popup.Bounds)), false, (Rect?)null);
        var depth = 0;
        for (var each = known; each is not null && depth++ < MaxDepth; each = each.Floats ? null : each.Parent)
        {
            var facts = each != known && (Clips(each.Node.Facts) || each.Node.Facts.Is(States.Hidden)) ? each.Node.Fresh()?.Facts ?? each.Node.Facts : each.Node.Facts;
            hidden |= facts.Is(States.Hidden);
            if (each == known || !Clips(facts) || facts.Bounds is not { IsEmpty: false } bounds) continue;
            view = view.Intersect(bounds);
            scroller ??= view;
        }
        return (view, hidden, scroller);
    }

    private static void AddText(Data element, Field field, int valueLength, bool withCaret)
    {
        var length = Offsets.Length(field.Text);
        var (start, end) = field.Selection is var (from, to) ? (Offsets.ToPoints(field.Text, from), Offsets.ToPoints(field.Text, to)) : (0, 0);
        var first = Math.Clamp(end - (valueLength / 2), 0, Math.Max(0, length - valueLength));
        element["value"] = Offsets.WithLineFeeds(Offsets.Slice(field.Text, first, first + valueLength));
        if (length > valueLength) element["excerpt"] = new Data { ["start"] = first, ["length"] = length };
        if (!withCaret || field.Selection is null) return;
        element["caret"] = end;
        if (start != end) element["selection"] = new Data { ["start"] = start, ["end"] = end };
    }

    private static List<T> Words<T>(T flags) where T : struct, Enum => [.. Enum.GetValues<T>().Skip(1).Where(flag => flags.HasFlag(flag))];
}
