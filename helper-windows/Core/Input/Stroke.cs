namespace Halohand;

/// <summary>One input event, with the numbers that <c>SendInput</c> takes.</summary>
public abstract record Stroke
{
    public sealed record Key(int VirtualKey, bool Down, bool Extended = false) : Stroke;

    /// <summary>One UTF-16 unit, which passes by the layout and any input method.</summary>
    public sealed record Unit(char Code, bool Down) : Stroke;

    public sealed record Move(Spot To) : Stroke;

    public sealed record Button(MouseButton Which, bool Down) : Stroke;

    public sealed record Wheel(int Delta, bool Sideways) : Stroke;
}

/// <summary>The one keyboard and pointer, which the agent shares with the person.</summary>
public interface IDevices
{
    Spot Pointer { get; }

    /// <summary>The person holds a modifier or a button.</summary>
    bool PersonHolds { get; }

    double DoubleClickMs { get; }

    /// <summary>Whether a modal dialog has switched off the window's input.</summary>
    bool IsBlocked(long window);

    /// <summary><c>VkKeyScanEx</c> in the layout of the window in front.</summary>
    short Scan(char letter);

    /// <summary>No other input comes between these.</summary>
    void Send(IReadOnlyList<Stroke> strokes);

    /// <summary>Notes that a button is down or up, for the helper that follows if this one is killed.</summary>
    void Dragging(bool down);
}
