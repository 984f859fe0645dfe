using System.Collections.Concurrent;

namespace Halohand;

/// <summary>What Windows itself knows of a window. Nothing here waits for the window's app, and any thread may ask.</summary>
internal readonly unsafe record struct Hwnd(nint Handle)
{
    // A Store app's own window leaves its frame while that is minimized.
    private static readonly ConcurrentDictionary<Hwnd, int> Tenants = [];

    public static Hwnd Of(long id) => new((nint)id);

    public static Hwnd Foreground => new(GetForegroundWindow());

    public long Id => Handle;
    public bool Exists => Handle != 0 && IsWindow(Handle);
    public uint Style => GetWindowLongW(Handle, GWL_STYLE);
    public uint ExStyle => GetWindowLongW(Handle, GWL_EXSTYLE);
    public Hwnd Owner => new(GetWindow(Handle, GW_OWNER));
    public Hwnd Parent => new(GetAncestor(Handle, GA_PARENT));
    public Hwnd Root => new(GetAncestor(Handle, GA_ROOT));
    public uint Thread => GetWindowThreadProcessId(Handle, out _);
    public int Pid => GetWindowThreadProcessId(Handle, out var pid) == 0 ? 0 : pid;

    public WindowKind Kind => Owner is { Exists: true, Visible: true, Outer.IsEmpty: false } owner
        ? WindowKinds.Of(Class, Style, ExStyle, owned: true, Title != "", modal: !IsWindowEnabled(owner.Handle))
        : WindowKinds.Of(Class, Style, ExStyle, owned: false);

    public bool Visible => IsWindowVisible(Handle);
    public bool Shows => Visible && !IsIconic(Handle) && Cloak == 0 && !Outer.IsEmpty;
    public int Cloak => Dwm<int>(DWMWA_CLOAKED) ?? 0;

    /// <summary>With the invisible borders by which it is resized.</summary>
    public Rect Outer => GetWindowRect(Handle, out var rect) ? rect.ToRect() : default;

    /// <summary>The size that its app believes it has, which Windows stretches if the app does not follow the monitor's scale.</summary>
    public Rect Unstretched
    {
        get
        {
            var ours = SetThreadDpiAwarenessContext(GetWindowDpiAwarenessContext(Handle));
            var outer = Outer;
            if (ours != 0) SetThreadDpiAwarenessContext(ours);
            return outer.From(outer.Origin);
        }
    }

    public Rect Frame => Dwm<RECT>(DWMWA_EXTENDED_FRAME_BOUNDS)?.ToRect() ?? Outer;

    /// <summary>The client area, and the classic menu bar that Windows counts as part of the frame.</summary>
    public Rect Content
    {
        get
        {
            GetClientRect(Handle, out var client);
            // Mapped as a rectangle, it stays the right way round in a mirrored window.
            _ = MapWindowPoints(Handle, 0, ref client, 2);
            var bar = new MENUBARINFO { Size = sizeof(MENUBARINFO) };
            var hasBar = GetMenu(Handle) != 0 && GetMenuBarInfo(Handle, OBJID_MENU, 0, ref bar) && !bar.Bar.ToRect().IsEmpty;
            return (hasBar ? client with { Top = Math.Min(client.Top, bar.Bar.Top) } : client).ToRect();
        }
    }

    public string Class
    {
        get
        {
            var name = stackalloc char[257];
            return new(name, 0, GetClassNameW(Handle, name, 257));
        }
    }

    public string Title
    {
        get
        {
            var text = stackalloc char[1024];
            return new(text, 0, InternalGetWindowText(Handle, text, 1024));
        }
    }

    public GUITHREADINFO Gui => new GUITHREADINFO { Size = sizeof(GUITHREADINFO) } is var info && GetGUIThreadInfo(Thread, ref info) ? info : default;

    /// <summary>The process whose content it shows. Null for the frame of a Store app that cannot be told, which could be any.</summary>
    public int? App
    {
        get
        {
            if (Class != "ApplicationFrameWindow") return Pid is > 0 and var pid ? pid : null;
            foreach (var gone in Tenants.Keys.Where(frame => !frame.Exists)) Tenants.TryRemove(gone, out _);
            var tenant = Descendants().Find(child => child.Class == "Windows.UI.Core.CoreWindow");
            return tenant.Exists ? Tenants[this] = tenant.Pid : Tenants.TryGetValue(this, out var known) ? known : null;
        }
    }

    /// <summary>Whether it is of that window's app. Any program can name another's window as its owner.</summary>
    public bool IsKinOf(Hwnd home) => home.Pid == Pid || (home.App is { } app && (app == Pid || Processes.Ancestors(Pid).Contains(app)));

    /// <summary>The visible ones, from front to back.</summary>
    public static List<Hwnd> TopLevel() => Collect(each => EnumWindows(each, 0));

    /// <summary>The visible ones.</summary>
    public List<Hwnd> Descendants() => Handle is var parent ? Collect(each => EnumChildWindows(parent, each, 0)) : [];

    private static List<Hwnd> Collect(Action<EnumWindowsProc> enumerate)
    {
        List<Hwnd> found = [];
        enumerate((window, _) =>
        {
            if (IsWindowVisible(window)) found.Add(new(window));
            return true;
        });
        return found;
    }

    private T? Dwm<T>(int attribute) where T : unmanaged
    {
        T value;
        return DwmGetWindowAttribute(Handle, attribute, &value, sizeof(T)) == 0 ? value : null;
    }
}
