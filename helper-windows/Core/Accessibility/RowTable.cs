namespace Halohand;

/// <summary>MSAA has no grid. A table's shape is read from its children: headings, rows, and then scroll bars.</summary>
public sealed record RowTable(int FirstRow, int Rows, int FirstColumn, int Columns)
{
    private const int MaxColumns = 1000, MaxOthers = 4;

    public static RowTable? Of(int children, Func<int, Node?> child)
    {
        var first = Enumerable.Range(0, Math.Min(children, MaxOthers)).FirstOrDefault(index => child(index)?.Facts.Role == "row", -1);
        if (first < 0 || child(first) is not { } top) return null;
        var roles = top.Children().Take(MaxColumns).Select(cell => cell.Facts.Role).ToList();
        if (roles.Contains("columnheader")) first++;
        var end = children;
        while (end > first && end > children - MaxOthers && child(end - 1)?.Facts.Role != "row") end--;
        var sample = roles.Contains("columnheader") && end > first ? child(first)?.Child(0)?.Facts.Role : roles.FirstOrDefault();
        var firstColumn = sample == "rowheader" ? 1 : 0;
        return new(first, end - first, firstColumn, roles.Count - firstColumn);
    }

    public Node? Cell(Node table, int row, int column) => table.Child(FirstRow + row)?.Child(FirstColumn + column);

    public IEnumerable<string> Headers(Node table) =>
        (FirstRow > 0 ? table.Child(FirstRow - 1)?.Children() ?? [] : [])
        .Skip(FirstColumn).Where(cell => cell.Facts.Role == "columnheader").Select(cell => cell.Facts.Name);
}
