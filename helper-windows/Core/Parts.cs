// What the helper's parts ask of each other. All of it runs on one loop, which nothing may block.
namespace Halohand;

public readonly record struct Popup(long Id, Rect Bounds);

/// <summary>A window as it is right now. Rectangles are on the screen, in device pixels. Popups go from back to front.</summary>
public sealed record Window(long Id, int Pid, string Start, Rect Bounds, Rect Frame, IReadOnlyList<Popup> Popups);

/// <summary>Something that shows on the screen, and the listed window that it is or whose popup it is.</summary>
public readonly record struct Layer(Rect Bounds, long? Window, bool Popup)
{
    public Data ToData() => new() { ["bounds"] = Bounds.ToData(), ["window"] = Window, ["popup"] = Popup ? true : null };
}

/// <summary>One <c>act</c> request, as the part that performs a step sees it.</summary>
public interface IAction
{
    Window Window { get; }
    bool Foreground { get; }
    CancellationToken Ended { get; }

    /// <summary>Throws if a gate has closed.</summary>
    void Check();

    /// <summary>Call right before each event. Checks, and notes that something was sent.</summary>
    void Sending();
}

public interface IWindows
{
    /// <summary>The <c>windows</c> and <c>processes</c> of the <c>windows</c> operation.</summary>
    Task<(List<Data> Windows, List<Data> Processes)> Listing();

    /// <summary>The <c>monitors</c> and <c>layers</c> of the <c>screen</c> operation.</summary>
    (List<Rect> Monitors, List<Layer> Layers) Layout();

    Window? Find(long id);

    /// <summary>The listed window that gets the person's keys, itself or through a popup.</summary>
    long? Focused();

    /// <summary>The listed window that gets a click at this point of the screen, on a frame or a popup too.</summary>
    long? At(Spot spot);

    int? PidOf(long? window);

    bool HasWindow(int pid);

    /// <summary>Whether Windows keeps this process from us, and drops our input to it without a sign.</summary>
    bool Outranks(int pid);

    /// <summary>Whether the window's main loop answers in time. One that has closed does.</summary>
    Task<bool> Answers(long window, double withinMs);

    /// <summary>Calls back when any window opens or closes, or that process announces a change. Returns how to stop.</summary>
    Action Listen(int? pid, Action changed);

    /// <summary>Asks for the foreground, which Windows may refuse.</summary>
    void Raise(long window);

    Task Manage(IAction action, Step.Manage step);

    Task<Data> Capture(Window window, Shot shot, double hungMs);
}

public interface IPrograms
{
    IReadOnlyList<int> Ancestors(int pid);

    Task<List<Data>> Installed();

    /// <summary>Finds the entry, and returns how to start it.</summary>
    Task<Func<Task>> Prepare(string entry, string? file, IReadOnlyDictionary<string, string> env, bool background);
}

/// <summary>The halo and the named pointer.</summary>
public interface IMarks
{
    void Halo(long window);

    void Point(string label, Spot inWindow);

    void Glance(long window);

    void Clear();
}

public interface ICards
{
    Task<int> Ask(CardText text, double armMs, CancellationToken ended);
}

/// <summary>What the person did. Of a key, no more is told than whether it was Esc.</summary>
public interface IPerson
{
    void PressedKey(long? window, KeyEffect escape);

    void PressedStopKey();

    void PressedButton(long? window, bool held);

    void LiftedButtons();

    void MovedPointer(Spot travelled);
}

/// <summary>What the watcher has to know ahead, since a hook must decide at once whether to swallow a key.</summary>
public sealed record Watch(bool Presses, bool Controlled, bool EscapeStops, int? Host, int Agents);

public interface IWatcher
{
    /// <summary>Since anything was last typed or moved.</summary>
    double IdleMs { get; }

    void ReportTo(IPerson person);

    /// <summary>Reports what has arrived.</summary>
    void Poll();

    void Keep(Watch watch);
}
