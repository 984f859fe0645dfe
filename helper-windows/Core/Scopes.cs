namespace Halohand;

/// <summary>Checks that a request's window is still the one that passed the server's gates.</summary>
public sealed class Scopes(IWindows windows, int ownPid)
{
    public bool IsOwn(int pid) => pid == ownPid;

    public Window Of(Data scope)
    {
        var (pid, start) = (scope.Pid("pid"), scope.Text("start"));
        var window = Reachable(scope.Long("window"));
        return window.Pid == pid && window.Start == start
            ? window
            : throw new Failure("window_not_found", "the window now belongs to another process");
    }

    public Window Reachable(long id)
    {
        var window = windows.Find(id) ?? throw new Failure("window_not_found", "the window has closed");
        if (IsOwn(window.Pid)) throw new Failure("app_blocked", "the window is halohand's own");
        if (windows.Outranks(window.Pid)) throw new Failure("permission_denied", "the app runs with higher rights than halohand");
        return window;
    }

    /// <summary>Hooks do not see the keys that go to such a window, so Esc would not stop the agent.</summary>
    public void DemandPlainForeground()
    {
        if (windows.PidOf(windows.Focused()) is { } pid && windows.Outranks(pid))
            throw new Failure("permission_denied", "the window in front runs with higher rights than halohand");
    }
}
