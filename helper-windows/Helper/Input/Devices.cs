namespace Halohand;

internal sealed class Devices : IDevices
{
    /// <summary>Marks our own events for our hooks. It fits in 32 bits, which is all that a mouse event keeps.</summary>
    public static readonly nuint Tag = (nuint)Random.Shared.Next(1, int.MaxValue);

    private readonly Watcher _watcher;
    private readonly string _dragMark;

    public Devices(Watcher watcher, string dragMark)
    {
        (_watcher, _dragMark) = (watcher, dragMark);
        if (!File.Exists(dragMark)) return;
        Dragging(false);
        if (GetAsyncKeyState(SystemInformation.MouseButtonsSwapped ? VK_RBUTTON : VK_LBUTTON) < 0) Send([new Stroke.Button(MouseButton.Left, false)]);
    }

    public Spot Pointer => GetCursorPos(out var spot) ? spot : default;

    public bool PersonHolds
    {
        get
        {
            _watcher.ForgetLostReleases();
            return _watcher.PersonHolds;
        }
    }

    public double DoubleClickMs => SystemInformation.DoubleClickTime;

    // A Store app's or a console's keys go to another thread than that of the window in front.
    private static nint Layout => GetKeyboardLayout(new Hwnd(Hwnd.Foreground.Gui.Focus) is { Exists: true } focus ? focus.Thread : Hwnd.Foreground.Thread);

    public bool IsBlocked(long window) => !IsWindowEnabled((nint)window);

    public short Scan(char letter) => VkKeyScanExW(letter, Layout);

    public void Dragging(bool down)
    {
        if (down) File.WriteAllBytes(_dragMark, []);
        else File.Delete(_dragMark);
    }

    public void Send(IReadOnlyList<Stroke> strokes)
    {
        if (!Inject([.. strokes.Select(EventOf)])) throw new Failure("permission_denied", "Windows takes no input now, as on a locked screen");
    }

    public static unsafe bool Inject(INPUT[] events) => SendInput(events.Length, events, sizeof(INPUT)) == events.Length;

    public static INPUT MouseEvent(uint flags, Spot at = default, int data = 0) => new(INPUT_MOUSE, new() { Mouse = new(at.X, at.Y, data, flags, 0, Tag) });

    private static INPUT KeyEvent(int key, uint scan, uint flags, bool down) =>
        new(INPUT_KEYBOARD, new() { Keyboard = new((ushort)key, (ushort)scan, flags | (down ? 0 : KEYEVENTF_KEYUP), 0, Tag) });

    private static INPUT EventOf(Stroke stroke) => stroke switch
    {
        Stroke.Key(var key, var down, var extended) => KeyEvent(key, MapVirtualKeyExW(key, MAPVK_VK_TO_VSC, Layout), extended ? KEYEVENTF_EXTENDEDKEY : 0, down),
        Stroke.Unit(var code, var down) => KeyEvent(0, code, KEYEVENTF_UNICODE, down),
        Stroke.Move(var to) when SystemInformation.VirtualScreen is var screen => MouseEvent(
            MOUSEEVENTF_MOVE | MOUSEEVENTF_ABSOLUTE | MOUSEEVENTF_VIRTUALDESK, Mouse.Absolute(to, new(screen.X, screen.Y, screen.Width, screen.Height))),
        Stroke.Wheel(var delta, var sideways) => MouseEvent(sideways ? MOUSEEVENTF_HWHEEL : MOUSEEVENTF_WHEEL, data: delta),
        Stroke.Button(MouseButton.Middle, var down) => MouseEvent(down ? MOUSEEVENTF_MIDDLEDOWN : MOUSEEVENTF_MIDDLEUP),
        // These flags name the physical buttons, which a left-handed person has swapped.
        Stroke.Button(var which, var down) when which == MouseButton.Left != SystemInformation.MouseButtonsSwapped =>
            MouseEvent(down ? MOUSEEVENTF_LEFTDOWN : MOUSEEVENTF_LEFTUP),
        Stroke.Button(_, var down) => MouseEvent(down ? MOUSEEVENTF_RIGHTDOWN : MOUSEEVENTF_RIGHTUP),
        _ => throw new ArgumentOutOfRangeException(nameof(stroke)),
    };
}
