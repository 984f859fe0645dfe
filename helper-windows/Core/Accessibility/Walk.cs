namespace Halohand;

public enum Reach { Visible, Reachable, All }

/// <summary>One <c>read</c>: lists a tree in document order, within its limits.</summary>
public sealed class Walk(Handles handles, Reach reach, int depth, int maxElements, int valueLength, Action progress)
{
    // A provider's tree can be endless, and the stack is not.
    private const int MaxDepth = 150;

    // Rows come in order, so after this many that are scrolled away behind the view, the rest are too.
    private const int AwayRun = 3;

    private readonly HashSet<Known> _seen = [];

    public List<Data> Elements { get; } = [];
    public bool Truncated { get; private set; }

    /// <summary>A root is listed whether it shows or not.</summary>
    public void Add(Known root, Rect view, bool hidden = false)
    {
        if (!_seen.Contains(root)) Visit(root, null, 0, view, hidden ? States.Hidden : 0);
    }

    /// <summary>Popups that are read as roots of their own are left out of the window that also lists them as children.</summary>
    public HashSet<string> Apart { get; } = [];

    private void Visit(Known known, int? parent, int level, Rect view, States place)
    {
        if (Elements.Count >= maxElements || level > MaxDepth)
        {
            Truncated = true;
            return;
        }
        _seen.Add(known);
        var facts = known.Node.Facts;
        var element = Describe.Element(known, place, valueLength);
        var index = Elements.Count;
        element["parent"] = parent;
        Elements.Add(element);
        if (known.Secret || level >= depth || (reach != Reach.All && IsShutMenu(facts))) return;
        if (facts.Scrolls && (reach == Reach.Visible || facts.Table is not null)) element["partial"] = true;
        if (Describe.Clips(facts) && facts.Bounds is { IsEmpty: false } bounds) view = view.Intersect(bounds);
        var (shown, away) = (0, 0);
        foreach (var child in known.Node.Children())
        {
            progress();
            if (Apart.Contains(child.Key)) continue;
            var where = place | PlaceOf(child.Facts, facts, view);
            var listed = where.HasFlag(States.Hidden) ? reach == Reach.All
                : !where.HasFlag(States.Offscreen) || (reach != Reach.Visible && facts.Table is null);
            if (listed)
            {
                var next = handles.Note(child, known);
                next.Floats = false;
                if (!_seen.Contains(next)) Visit(next, index, level + 1, view, where);
                if (Elements.Count >= maxElements && Truncated) return;
                if (IsRow(child.Facts)) (shown, away) = (shown + 1, 0);
            }
            else if (!where.HasFlag(States.Hidden))
            {
                element["partial"] = true;
                // The first may be a row of headings, which stays in view.
                if (IsRow(child.Facts) && shown > 1 && ++away >= AwayRun) return;
            }
        }
    }

    private static bool IsRow(Facts facts) => facts.Role is "row" or "option" or "listitem";

    private static bool IsShutMenu(Facts facts) => facts.Role == "menuitem" && facts.Is(States.Collapsed);

    private static States PlaceOf(Facts facts, Facts parent, Rect view)
    {
        var shut = IsShutMenu(parent) || (parent is { Role: "combobox" } && parent.Is(States.Collapsed) && facts.Role is not ("textbox" or "button" or "text"));
        if (shut || facts.Is(States.Hidden)) return States.Hidden;
        return facts.Is(States.Offscreen) || (facts.Bounds is { IsEmpty: false } bounds && bounds.Intersect(view).IsEmpty) ? States.Offscreen : 0;
    }
}
