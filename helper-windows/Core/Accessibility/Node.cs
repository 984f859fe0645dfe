namespace Halohand;

[Flags]
public enum States
{
    None = 0,
    Focused = 1, Disabled = 2, Checked = 4, Mixed = 8, Pressed = 16, Selected = 32, Expanded = 64, Collapsed = 128,
    Editable = 256, Multiline = 512, Modal = 1024, Invalid = 2048, Password = 4096, Offscreen = 8192, Hidden = 16384,
}

[Flags]
public enum Abilities { None = 0, Focus = 1, SetText = 2, InsertText = 4, SelectText = 8, SetNumber = 16, Select = 32, Reveal = 64 }

/// <summary>What an element said of itself at one moment, in the protocol's words.</summary>
public sealed record Facts(string Role, string Name = "")
{
    public string? Value { get; init; }
    public States States { get; init; }
    public Abilities Abilities { get; init; }
    public IReadOnlyList<string> Actions { get; init; } = [];

    /// <summary>On the screen.</summary>
    public Rect? Bounds { get; init; }

    public (double Min, double Max)? Range { get; init; }
    public (int Rows, int Columns)? Table { get; init; }
    public (int Row, int Column)? Cell { get; init; }

    /// <summary>It has text of its own, which <see cref="Node.Text"/> gives.</summary>
    public bool HasText { get; init; }

    /// <summary>It has more content than shows, which <see cref="Node.Scroll"/> can move.</summary>
    public bool Scrolls { get; init; }

    /// <summary>It has a window handle, so Windows lists it even if the app says nothing.</summary>
    public bool IsWindow { get; init; }

    /// <summary>An app that cannot name its focused field names the window around it, and the field may be a password's.</summary>
    public bool OnlyContains => IsWindow && Role is "generic" or "window" or "dialog" && !Is(States.Password | States.Editable);

    public bool Is(States states) => (States & states) != 0;

    public bool Can(Abilities ability) => Abilities.HasFlag(ability);
}

/// <summary>Text with its line ends as the app has them, and a selection in its UTF-16 units.</summary>
public sealed record Field(string Text, (int Start, int End)? Selection = null);

/// <summary>One element, as UI Automation or MSAA gives it. Its members call the app, so they never run on the loop.</summary>
public abstract class Node
{
    /// <summary>The same for the same element, within its window.</summary>
    public abstract string Key { get; }

    public abstract Facts Facts { get; }

    /// <summary>The element as it is now, or null if it has gone. <c>deep</c> says that its children will be read too.</summary>
    public abstract Node? Fresh(bool deep = false);

    public abstract IEnumerable<Node> Children();

    /// <summary>The child at this index, for a source that can get there without reading those before it.</summary>
    public virtual Node? Child(int index) => Children().ElementAtOrDefault(index);

    public virtual Field Text() => new(Facts.Value ?? "");

    public virtual IEnumerable<string> Formatting() => [];

    public virtual Node? Cell(int row, int column) => null;

    public virtual IEnumerable<string> Headers() => [];

    /// <summary>Returns the one call that does the step, which may last as long as a dialog that it opens. Offsets are the field's.</summary>
    public abstract Action Prepare(Step.On step);

    /// <summary>Like <see cref="Prepare"/>, or null if it does not scroll that way.</summary>
    public virtual Action? Scroll(Spot by) => null;
}

/// <summary>Where a window's elements come from.</summary>
public interface ITrees
{
    /// <summary>Of the window or of one of its popups. Null if it has no accessibility.</summary>
    Node? Root(long window);

    /// <summary>The element of this window that gets its keys.</summary>
    Node? Focused(Window window);

    /// <summary>What a native error means, or null if it is no error of the app's.</summary>
    Failure? Explain(Exception error);
}
