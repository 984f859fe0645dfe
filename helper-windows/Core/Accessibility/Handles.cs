namespace Halohand;

/// <summary>An element that has been handed out, and what was learned of it from above.</summary>
public sealed class Known(string handle, Node node)
{
    public string Handle { get; } = handle;
    public Node Node { get; set; } = node;
    public Known? Parent { get; set; }

    /// <summary>It is the root of a popup, which its window does not clip.</summary>
    public bool Floats { get; set; }

    /// <summary>Once a password field, always one, so that a click on "Show password" leaks nothing.</summary>
    public bool Secret { get; set; }

    internal long Used { get; set; }
}

/// <summary>The handles of one window's elements.</summary>
public sealed class Handles(int capacity = 30_000)
{
    private static readonly string Run = Guid.NewGuid().ToString("N")[..10];
    private static long s_count;

    private readonly Lock _gate = new();
    private readonly Dictionary<string, Known> _byKey = [];
    private readonly Dictionary<string, Known> _byHandle = [];
    private long _uses;

    public Known Note(Node node, Known? parent = null)
    {
        var (key, secret) = (node.Key, node.Facts.Is(States.Password));
        lock (_gate)
        {
            if (!_byKey.TryGetValue(key, out var known))
            {
                if (_byKey.Count >= capacity) DropOldest();
                known = new($"{Run}-{Interlocked.Increment(ref s_count)}", node);
                _byKey[key] = _byHandle[known.Handle] = known;
            }
            (known.Node, known.Parent, known.Used) = (node, parent ?? known.Parent, ++_uses);
            known.Secret |= secret;
            return known;
        }
    }

    /// <summary>The element as it is now.</summary>
    public Known Fresh(string handle, bool deep = false)
    {
        Known? known;
        lock (_gate) known = _byHandle.GetValueOrDefault(handle);
        return known?.Node.Fresh(deep) is { } node && node.Key == known.Node.Key ? Note(node) : throw Failure.Gone();
    }

    // Each holds an object of the app alive, and a page that changes all day would add to them without end.
    private void DropOldest()
    {
        foreach (var (key, known) in _byKey.Where(pair => !pair.Value.Secret).OrderBy(pair => pair.Value.Used).Take(capacity / 4).ToList())
        {
            _byKey.Remove(key);
            _byHandle.Remove(known.Handle);
        }
    }
}
