namespace Halohand;

internal sealed class Windows(Clock clock, Events events, Capture capture) : IWindows
{
    private static readonly Lazy<IVirtualDesktopManager> Desktops = new(() => Create<IVirtualDesktopManager>(CLSID_VirtualDesktopManager));

    // The shell says which desktop a window is on, and a process's files give its name, so this leaves the loop.
    public Task<(List<Data>, List<Data>)> Listing() => Blocking.Run(() =>
    {
        var focused = Focused();
        var listed = Hwnd.TopLevel().Where(window => IsListed(window) && (window.Cloak == 0 || IsElsewhere(window))).ToList();
        var windows = listed.Select(window => Describe(window, focused)).ToList();
        var pids = windows.SelectMany(window => (window["embeds"] as List<int> ?? []).Prepend(window.Pid("pid"))).Distinct();
        var processes = Processes.Describe(pids, pid => listed.Where(window => window.App == pid).Select(window => window.Class));
        windows.RemoveAll(window => !processes.Exists(process => process.Pid("pid") == window.Pid("pid")));
        return (windows, processes);
    });

    public (List<Rect>, List<Layer>) Layout()
    {
        var monitors = Screen.AllScreens.OrderBy(screen => !screen.Primary).Select(screen => screen.Bounds);
        // The halo lets clicks through, which makes it a decoration.
        var shown = Hwnd.TopLevel().Where(window => window.Shows && window.Kind != WindowKind.Decoration);
        return ([.. monitors.Select(each => new Rect(each.X, each.Y, each.Width, each.Height))], [.. shown.Select(LayerOf)]);
    }

    public Window? Find(long id)
    {
        var window = Hwnd.Of(id);
        if (!window.Exists || window.Root != window || !window.Visible || !IsListed(window) || window.App is not { } pid) return null;
        var popups = Hwnd.TopLevel().Where(each => each.Kind == WindowKind.Popup && each.Shows && Home(each) == window).Reverse();
        return new(id, pid, Processes.Start(pid), window.Content, window.Frame, [.. popups.Select(popup => new Popup(popup.Id, popup.Outer))]);
    }

    public long? Focused() => Home(Hwnd.Foreground)?.Id;

    public long? At(Spot spot) => Home(new Hwnd(WindowFromPoint(spot)).Root)?.Id;

    public int? PidOf(long? window) => window is { } id ? Hwnd.Of(id).App : null;

    public bool HasWindow(int pid) => Hwnd.TopLevel().Exists(window => window.Pid == pid && IsListed(window));

    public bool Outranks(int pid) => (Processes.Integrity(pid) ?? int.MaxValue) > Processes.OwnIntegrity;

    public Task<bool> Answers(long window, double withinMs) => Blocking.Run(() =>
        SendMessageTimeoutW((nint)window, WM_NULL, 0, 0, SMTO_ERRORONEXIT, (uint)Math.Clamp(withinMs, 1, int.MaxValue), out _) != 0
        || !Hwnd.Of(window).Exists);

    public Action Listen(int? pid, Action changed) => events.Listen(pid, changed);

    public void Raise(long window) => Arrange.Raise(Hwnd.Of(window));

    public Task Manage(IAction action, Step.Manage step) => Arrange.Perform(clock, this, action, step);

    public Task<Data> Capture(Window window, Shot shot, double hungMs) => capture.Take(window, shot, hungMs);

    private static Layer LayerOf(Hwnd window) =>
        IsListed(window) ? new(window.Frame, window.Id, Popup: false)
        : window.Kind == WindowKind.Popup && Home(window) is { } home && IsListed(home) ? new(window.Outer, home.Id, Popup: true)
        : new(window.Outer, null, Popup: false);

    private static bool IsListed(Hwnd window) =>
        window.Kind is not (WindowKind.Popup or WindowKind.Decoration) && !window.Outer.IsEmpty && window.App is not null;

    // The shell also cloaks the Store apps that it has suspended.
    private static bool IsElsewhere(Hwnd window) =>
        window.Cloak == DWM_CLOAKED_SHELL && window.Kind != WindowKind.Shell && !IsHungAppWindow(GetShellWindow())
        && Desktops.Value.IsWindowOnCurrentVirtualDesktop(window.Handle, out var current) == 0 && current == 0;

    /// <summary>The window itself, or the one whose popup it is. A menu has no owner, and belongs to its thread's active window.</summary>
    private static Hwnd? Home(Hwnd window)
    {
        if (!window.Exists) return null;
        var home = window;
        for (var hops = 0; hops < 16 && home.Exists && (home.Kind == WindowKind.Popup || !home.Visible); hops++) home = home.Owner.Root;
        if (home == window) return window;
        if (!home.Exists) home = new Hwnd(window.Gui is { MenuOwner: not 0 } gui ? gui.MenuOwner : window.Gui.Active).Root;
        return home.Exists && window.IsKinOf(home) && home.Kind != WindowKind.Popup ? home : window;
    }

    private static Data Describe(Hwnd window, long? focused)
    {
        var (pid, kind, owner) = (window.App ?? 0, window.Kind, window.Owner.Root);
        var owned = kind == WindowKind.Dialog && owner.Visible;
        // A browser engine that the app has started is part of the app.
        var embeds = window.Descendants().Select(child => child.Pid).Distinct()
            .Where(other => other != 0 && other != pid && other != window.Pid && !Processes.Ancestors(other).Contains(pid)).ToList();
        var state = IsIconic(window.Handle) ? "minimized"
            : (window.Style & WS_CAPTION) != WS_CAPTION && kind != WindowKind.Shell && Screen.FromHandle(window.Handle).Bounds is var screen
                && window.Outer == new Rect(screen.X, screen.Y, screen.Width, screen.Height) ? "fullscreen"
            : IsZoomed(window.Handle) ? "maximized" : "normal";
        return new()
        {
            ["id"] = window.Id,
            ["pid"] = pid,
            ["title"] = window.Title,
            ["bounds"] = window.Content.ToData(),
            ["kind"] = kind,
            ["state"] = state,
            ["onOtherWorkspace"] = window.Cloak != 0 ? true : null,
            ["focused"] = window.Id == focused ? true : null,
            ["modal"] = owned && !IsWindowEnabled(owner.Handle) ? true : null,
            ["owner"] = owned ? owner.Id : null,
            ["embeds"] = embeds.Count > 0 ? embeds : null,
        };
    }
}
