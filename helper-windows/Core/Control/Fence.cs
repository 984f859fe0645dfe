namespace Halohand;

/// <summary>After <c>Unsure</c> an action runs, and after <c>Fenced</c> it does not.</summary>
public enum Verdict { Open, Unsure, Fenced }

/// <summary>Keeps agents out of an app that the person is using. It holds one time per process, and never what was pressed.</summary>
public sealed class Fence(Clock clock)
{
    /// <summary>In place of a pid: the whole desktop. Whatever touches a process touches it too.</summary>
    public const int Anywhere = 0;

    // In less time than this, a hand cannot get from a card's button to a click in an app.
    private const double ReachMs = 300;

    private readonly Dictionary<int, double> _touched = [];
    private readonly Dictionary<int, double> _suspected = [];
    private double _blindSince = double.NegativeInfinity;
    private double _blindMs = double.PositiveInfinity;
    private int? _held;

    public bool Watching { get; private set; }

    public void Watch() => (Watching, _blindMs) = (true, clock.Now - _blindSince);

    public void Unwatch()
    {
        Lift();
        (Watching, _blindSince) = (false, clock.Now);
    }

    /// <summary>The idle clock's word, as the watch begins, on a device that was in this process.</summary>
    public void Suspect(int pid, bool keyboard, double idleMs)
    {
        var at = clock.Now - idleMs;
        if (at <= _blindSince || (!keyboard && _blindMs < ReachMs)) return;
        foreach (var place in new[] { pid, Anywhere }) _suspected[place] = Math.Max(at, _suspected.GetValueOrDefault(place, at));
    }

    /// <summary>A key or a turn of the wheel.</summary>
    public void Touch(int pid)
    {
        if (Watching) _touched[pid] = _touched[Anywhere] = clock.Now;
    }

    /// <summary>A button goes down. A drag or a selection counts for as long as it lasts.</summary>
    public void Hold(int pid)
    {
        if (!Watching) return;
        Lift();
        _held = pid;
    }

    public void Lift()
    {
        if (_held is { } pid) Touch(pid);
        _held = null;
    }

    public double? TouchedAt(int pid) =>
        pid == _held || (pid == Anywhere && _held is not null) ? clock.Now : _touched.TryGetValue(pid, out var at) ? at : null;

    /// <summary>Also says how long until it can change.</summary>
    public (Verdict Verdict, double WaitMs) Judge(int pid, double fenceMs)
    {
        if (TouchedAt(pid) + fenceMs - clock.Now is > 0 and var fenced) return (Verdict.Fenced, fenced);
        var unsure = _suspected.GetValueOrDefault(pid, double.NegativeInfinity) + fenceMs - clock.Now;
        return unsure > 0 ? (Verdict.Unsure, unsure) : (Verdict.Open, 0);
    }

    /// <summary>Forgets every other process.</summary>
    public void Keep(IReadOnlyCollection<int> pids)
    {
        foreach (var pid in _touched.Keys.Concat(_suspected.Keys).Except(pids.Append(Anywhere)).ToList())
        {
            _touched.Remove(pid);
            _suspected.Remove(pid);
        }
    }
}
