namespace Halohand;

/// <summary>
/// An element of MSAA: the client area of a window, or something inside it. MSAA has no ids, so the latter is known by
/// its place, role and name, and has gone once another stands there.
/// </summary>
internal sealed class MsaaNode : Node
{
    // A spreadsheet claims a thousand million.
    private const int MaxChildren = 5000, Batch = 16, MaxSearched = 2000;

    private readonly IAccessible _accessible;
    private readonly object _id;
    private readonly Hwnd _window;
    private readonly MsaaNode? _parent;
    private readonly int _index, _role;
    private readonly string _name;
    private readonly Lazy<RowTable?> _table;

    private MsaaNode(IAccessible accessible, int id, Hwnd window, MsaaNode? parent, int index)
    {
        (_accessible, _id, _window, _parent, _index) = (accessible, id, window, parent, index);
        _role = accessible.get_accRole(id, out var role) == 0 ? role as int? ?? 0 : 0;
        _name = accessible.get_accName(id, out var name) == 0 ? name ?? "" : "";
        _table = new(() => MsaaVocabulary.RoleOf(_role) == "table" ? RowTable.Of(Count, Nth) : null, LazyThreadSafetyMode.PublicationOnly);
        Key = parent is null ? $"{window.Id}" : $"{parent.Key}/{index}:{_role}:{_name.GetHashCode():x}";
    }

    public override string Key { get; }

    public override Facts Facts => field ??= Describe();

    private int Count => _id is 0 && _accessible.get_accChildCount(out var count) == 0 ? count : 0;

    public static Node? Of(Hwnd window) => Client(window) is { } node ? Controls.Around(node, window) : null;

    /// <summary>Null unless the element itself is known, since a window that only contains the focus may contain a password field.</summary>
    public static Node? Focused(Hwnd window)
    {
        if (!window.Exists || Of(window) is not { } top) return null;
        var searched = 0;
        Node? Within(Node node) => node.Children().TakeWhile(_ => ++searched < MaxSearched).Where(child => !child.Facts.Is(States.Hidden | States.Offscreen))
            .Select(child => Within(child) ?? (child.Facts.Is(States.Focused) ? child : null)).FirstOrDefault(found => found is not null);
        return Within(top) ?? (top.Facts.Role is "generic" or "window" or "dialog" or "document" ? null : top);
    }

    public override Node? Fresh(bool deep = false) => _parent is null ? Of(_window) : Again();

    public override IEnumerable<Node> Children()
    {
        var count = Math.Min(Count, MaxChildren);
        for (var start = 0; start < count; start += Batch)
        {
            // Child windows come below, by their handles, which are steadier than a place.
            foreach (var child in Range(start, Math.Min(Batch, count - start)).Where(child => child._role is not (0 or MsaaVocabulary.WindowRole)))
                yield return child;
        }
        if (_parent is not null) yield break;
        foreach (var node in _window.Descendants().Where(child => child.Parent == _window).Select(Of).OfType<Node>()) yield return node;
    }

    public override Node? Child(int index) => Nth(index);

    public override Node? Cell(int row, int column) => _table.Value?.Cell(this, row, column);

    public override IEnumerable<string> Headers() => _table.Value?.Headers(this) ?? [];

    public override Action Prepare(Step.On step) => step switch
    {
        Step.Act => () => _accessible.accDoDefaultAction(_id),
        Step.Focus => () => _accessible.accSelect(SELFLAG_TAKEFOCUS, _id),
        Step.Select => () => _accessible.accSelect(SELFLAG_TAKESELECTION, _id),
        _ => throw Failure.Unsupported(),
    };

    private static MsaaNode? Client(Hwnd window) =>
        window.Exists && AccessibleObjectFromWindow(window.Handle, OBJID_CLIENT, typeof(IAccessible).GUID, out var accessible) == 0 && accessible is not null
            ? new(accessible, 0, window, null, 0)
            : null;

    private MsaaNode? Again() =>
        _parent is null ? Client(_window) : _parent.Again() is { } parent && parent.Nth(_index) is { } node && node.Key == Key ? node : null;

    private MsaaNode? Nth(int index) => index < Count ? Range(index, 1).FirstOrDefault() : null;

    private IEnumerable<MsaaNode> Range(int start, int count)
    {
        var found = new object?[count];
        if (AccessibleChildren(_accessible, start, count, found, out var obtained) < 0) yield break;
        foreach (var (offset, child) in found.Take(obtained).Index())
        {
            // A child that comes as a number may still have an object, and children, of its own.
            if ((child is int && _accessible.get_accChild(child, out var its) == 0 ? its : child) is IAccessible own) yield return new(own, 0, _window, this, start + offset);
            else if (child is int id) yield return new(_accessible, id, _window, this, start + offset);
        }
    }

    private Facts Describe()
    {
        var state = _accessible.get_accState(_id, out var flags) == 0 ? flags as int? ?? 0 : 0;
        var bounds = _accessible.accLocation(out var x, out var y, out var width, out var height, _id) == 0 ? new Rect(x, y, width, height) : (Rect?)null;
        var facts = MsaaVocabulary.FactsOf(
            _role, state, _name, bounds,
            () => _accessible.get_accValue(_id, out var value) == 0 ? value : null,
            () => _accessible.get_accDefaultAction(_id, out var action) == 0 ? action : null);
        if (_parent is null && _window.Root == _window && facts.Role == "generic")
            return facts with { Role = _window.Kind switch { WindowKind.Popup => "generic", WindowKind.Dialog => "dialog", _ => "window" } };
        if (facts.Role == "table" && _table.Value is { } table) return facts with { Table = (table.Rows, table.Columns) };
        // While a table is being measured, its cells have no place in it yet.
        return facts.Role == "cell" && _parent?._parent?._table is { IsValueCreated: true, Value: { } whole }
            ? facts with { Cell = (_parent._index - whole.FirstRow, _index - whole.FirstColumn) }
            : facts;
    }
}
