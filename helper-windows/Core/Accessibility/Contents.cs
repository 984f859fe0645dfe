namespace Halohand;

/// <summary>The whole text of a field or document, and the cells of a table.</summary>
public static class Contents
{
    private const int MaxElements = 50_000, MaxCells = 100_000;

    public static Data Text(Handles handles, Known root, int limit, Action progress)
    {
        if (root.Secret) throw new Failure("password_field", "the element is a password field");
        List<Data> blocks = [];
        HashSet<Known> seen = [];
        var truncated = false;
        for (var pending = new Stack<Known>([root]); !truncated && pending.TryPop(out var known);)
        {
            progress();
            var facts = known.Node.Facts;
            if (known.Secret || !seen.Add(known) || (known != root && facts.Is(States.Hidden))) continue;
            var children = facts.HasText ? [] : known.Node.Children().Take(MaxElements).Select(child => handles.Note(child, known)).ToList();
            children.Reverse();
            children.ForEach(pending.Push);
            var text = Offsets.WithLineFeeds(facts.HasText ? known.Node.Text().Text : children.Count > 0 ? "" : facts.Value ?? facts.Name);
            var length = Offsets.Length(text);
            if (length > 0 || facts.HasText) blocks.Add(new() { ["handle"] = known.Handle, ["text"] = Offsets.Slice(text, 0, limit) });
            truncated = length > limit || seen.Count >= MaxElements;
            limit -= length;
        }
        return new() { ["blocks"] = blocks, ["truncated"] = truncated };
    }

    /// <summary><c>block</c> has the first column and row, and how many of each.</summary>
    public static Data Rows(Handles handles, Known table, Rect block, Action progress)
    {
        var (rows, columns) = SizeOf(table);
        block = block.Intersect(new(0, 0, columns, rows));
        var (width, height) = (Math.Max(0, block.Width), Math.Max(0, block.Height));
        if ((long)width * height > MaxCells) throw new Failure("invalid_argument", $"a block holds {MaxCells} cells at most");
        string TextAt(int row, int column)
        {
            progress();
            if (table.Node.Cell(row, column) is not { } cell || handles.Note(cell, table).Secret) return "";
            return Offsets.WithLineFeeds(cell.Facts.Value ?? cell.Facts.Name);
        }
        return new()
        {
            ["headers"] = table.Node.Headers().Skip(block.X).Take(width).ToList(),
            ["rows"] = Enumerable.Range(block.Y, height).Select(row => Enumerable.Range(block.X, width).Select(column => TextAt(row, column)).ToList()).ToList(),
        };
    }

    public static Known Cell(Handles handles, Known table, int row, int column)
    {
        var (rows, columns) = SizeOf(table);
        var cell = new Rect(0, 0, columns, rows).Contains(new(column, row)) ? table.Node.Cell(row, column) : null;
        return handles.Note(cell ?? throw new Failure("element_not_found", "the table has no such cell"), table);
    }

    private static (int Rows, int Columns) SizeOf(Known table) =>
        !table.Secret && table.Node.Facts.Table is { } size ? size : throw new Failure("action_not_supported", "the element is no table");
}
