using System.Collections.Concurrent;

namespace Halohand;

/// <summary>
/// Watches the person through low-level hooks. Any event without our tag is theirs, injected or not. The hooks have
/// a thread to themselves, since all input waits for them and Windows removes a slow one without notice.
/// </summary>
internal sealed unsafe class Watcher : IWatcher
{
    private const int StopKeyId = 1;

    private readonly SynchronizationContext _loop;
    private readonly ConcurrentQueue<Action<IPerson>> _reports = [];
    private readonly Gestures _gestures;
    private readonly MessageThread _thread;
    private readonly HookProc _onKey, _onMouse;
    private IPerson? _person;
    private Watch _watch = new(false, false, false, null, 0);
    private nint _keyHook, _mouseHook;
    private int _polling;

    public Watcher(SynchronizationContext loop, IWindows windows)
    {
        (_loop, _onKey, _onMouse) = (loop, OnKey, OnMouse);
        _gestures = new(windows, Report);
        _thread = new("watcher", ThreadPriority.Highest, message =>
        {
            if (message.Msg == WM_HOTKEY) Report(person => person.PressedStopKey());
            return message.Msg == WM_HOTKEY;
        });
    }

    public bool PersonHolds => _gestures.Holding;

    public double IdleMs =>
        new LASTINPUTINFO { Size = sizeof(LASTINPUTINFO) } is var last && GetLastInputInfo(ref last) ? unchecked((uint)Environment.TickCount - last.Time) : 0;

    public void ReportTo(IPerson person) => _person = person;

    public void Poll()
    {
        Volatile.Write(ref _polling, 0);
        while (_reports.TryDequeue(out var report)) report(_person!);
    }

    // It waits, so that nothing is sent before Esc can stop it.
    public void Keep(Watch watch)
    {
        if (watch != _watch && !_thread.Run(() => Apply(watch)).Result)
            throw new Failure("computer_use_unavailable", "Windows refused the keyboard and mouse hooks, without which Esc cannot stop an agent");
    }

    private bool Apply(Watch watch)
    {
        if (watch.Presses != _watch.Presses || watch.Controlled != _watch.Controlled)
        {
            // Set anew on each change of control, in case Windows has dropped them.
            Hook(ref _mouseHook, WH_MOUSE_LL, watch.Presses ? _onMouse : null);
            if (watch.Controlled || !_gestures.Swallowing)
            {
                Hook(ref _keyHook, WH_KEYBOARD_LL, watch.Presses ? _onKey : null);
                _gestures.Begin(Keyboard.ModifierKeys.Where(key => watch.Presses && GetAsyncKeyState(key) < 0));
            }
            if (watch.Presses && (_keyHook == 0 || _mouseHook == 0)) return false;
        }
        // The pauses between events and in settling would else last 16 ms each.
        if (watch.Controlled != _watch.Controlled) _ = watch.Controlled ? timeBeginPeriod(1) : timeEndPeriod(1);
        // A hot key needs no hook, and is heard over a window of higher rights too.
        if (watch.Agents == 0) UnregisterHotKey(_thread.Handle, StopKeyId);
        else if (_watch.Agents == 0 && !RegisterHotKey(_thread.Handle, StopKeyId, MOD_CONTROL | MOD_ALT | MOD_SHIFT | MOD_NOREPEAT, Keyboard.Period))
            Log.Note("another program has the stop key, so it works only while an agent has control");
        _watch = watch;
        return true;
    }

    private static void Hook(ref nint hook, int kind, HookProc? callback)
    {
        if (hook != 0) UnhookWindowsHookEx(hook);
        hook = callback is null ? 0 : SetWindowsHookExW(kind, callback, GetModuleHandleW(null), 0);
    }

    private void Report(Action<IPerson> report)
    {
        _reports.Enqueue(report);
        if (Interlocked.Exchange(ref _polling, 1) == 0) _loop.Post(_ => Poll(), null);
    }

    private nint OnKey(int code, nint message, nint data)
    {
        var key = (KBDLLHOOKSTRUCT*)data;
        var swallow = code >= 0 && key->ExtraInfo != Devices.Tag && _gestures.Key(key->VirtualKey, (key->Flags & LLKHF_UP) == 0, _watch);
        if (!_watch.Presses && !_gestures.Swallowing) Hook(ref _keyHook, WH_KEYBOARD_LL, null);
        return swallow ? 1 : CallNextHookEx(0, code, message, data);
    }

    private nint OnMouse(int code, nint message, nint data)
    {
        if (code < 0) return CallNextHookEx(0, code, message, data);
        var mouse = (MSLLHOOKSTRUCT*)data;
        var ours = mouse->ExtraInfo == Devices.Tag;
        switch ((int)message)
        {
            case WM_MOUSEMOVE:
                _gestures.Moved(mouse->Point, ours);
                break;
            case WM_MOUSEWHEEL or WM_MOUSEHWHEEL when !ours:
                _gestures.Wheel(mouse->Point);
                break;
            case WM_LBUTTONDOWN or WM_RBUTTONDOWN or WM_MBUTTONDOWN or WM_XBUTTONDOWN when !ours:
                _gestures.Button((int)message, down: true, mouse->Point);
                break;
            // Each button's release is the message after its press.
            case WM_LBUTTONUP or WM_RBUTTONUP or WM_MBUTTONUP or WM_XBUTTONUP when !ours:
                _gestures.Button((int)message - 1, down: false, mouse->Point);
                break;
        }
        return CallNextHookEx(0, code, message, data);
    }

    /// <summary>A release that went to the lock screen or to a window of higher rights never reached the hooks.</summary>
    public void ForgetLostReleases()
    {
        int[] buttons = [VK_LBUTTON, VK_RBUTTON, 4, 5, 6];
        bool NothingDown() => !Keyboard.ModifierKeys.Concat(buttons).Any(key => GetAsyncKeyState(key) < 0);
        if (_gestures.Holding && IdleMs > 500 && NothingDown()) _thread.Run(() => NothingDown() && _gestures.LetGo());
    }
}
