namespace Halohand;

/// <summary>What apps announce. The hooks are in place only while something waits, since every app pays for them.</summary>
internal sealed class Events
{
    private const uint SystemFirst = 0x0003, SystemLast = 0x0017, ObjectShow = 0x8002, ObjectHide = 0x8003, ObjectFirst = 0x8000, ObjectLast = 0x8020;
    private const uint OutOfContext = 0;

    private readonly List<(int? Pid, Action Changed)> _listeners = [];
    private readonly WinEventProc _callback;
    private readonly UiaEvents _automation;
    private nint[] _hooks = [];

    public Events(SynchronizationContext loop, Lazy<Uia?> automation)
    {
        _callback = Heard;
        _automation = new(automation, pid => loop.Post(_ => Tell(listener => listener == pid), null));
    }

    public Action Listen(int? pid, Action changed)
    {
        if (_listeners.Count == 0)
            _hooks = [SetWinEventHook(SystemFirst, SystemLast, 0, _callback, 0, 0, OutOfContext), SetWinEventHook(ObjectFirst, ObjectLast, 0, _callback, 0, 0, OutOfContext)];
        _listeners.Add((pid, changed));
        if (pid is { } app) _automation.Follow(app);
        return () =>
        {
            _listeners.Remove((pid, changed));
            if (_listeners.Count == 0) Array.ForEach(_hooks, hook => UnhookWinEvent(hook));
        };
    }

    private void Heard(nint hook, uint kind, nint handle, int objectId, int childId, uint thread, uint time)
    {
        var window = new Hwnd(handle);
        if (objectId is OBJID_CARET or OBJID_CURSOR || (window.Exists && window.Root.Kind == WindowKind.Decoration)) return;
        // A window that has been destroyed since can no longer say what it was.
        var opensOrCloses = kind is ObjectShow or ObjectHide && objectId == OBJID_WINDOW && (!window.Exists || window.Root == window);
        Tell(pid => opensOrCloses || (pid is not null && (window.Pid == pid || window.Root.App == pid)));
    }

    private void Tell(Func<int?, bool> concerns)
    {
        foreach (var (_, changed) in _listeners.Where(listener => concerns(listener.Pid)).ToList()) changed();
    }
}
