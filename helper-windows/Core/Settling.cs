namespace Halohand;

public sealed record Settle(double FirstMs, double QuietMs, double MaxMs)
{
    public static Settle Of(Data settle) => new(settle.Time("firstMs"), settle.Time("quietMs"), settle.Time("maxMs"));
}

/// <summary>Waits until an app has finished with an action: it announces nothing, and its main loop answers promptly.</summary>
public sealed class Settling : IDisposable
{
    // A timer on Windows, and a ping's trip through the thread pool, are no finer than this.
    private const double GrainMs = 4;

    private readonly Clock _clock;
    private readonly IWindows _windows;
    private readonly Action _stop;
    private readonly TaskCompletionSource _changed = new(TaskCreationOptions.RunContinuationsAsynchronously);
    private double? _latest;

    public Settling(Clock clock, IWindows windows, int? pid)
    {
        (_clock, _windows) = (clock, windows);
        _stop = windows.Listen(pid, () =>
        {
            _latest = clock.Now;
            _changed.TrySetResult();
        });
    }

    public void Dispose() => _stop();

    public Task NextChange(double waitMs, CancellationToken ended) => _clock.Within(waitMs, _changed.Task, ended);

    public async Task Wait(long window, Settle settle, CancellationToken ended)
    {
        var sent = _clock.Now;
        var (active, deadline) = (sent, sent + settle.MaxMs);
        for (var now = sent; now < deadline; now = _clock.Now)
        {
            var changed = _latest;
            var due = Math.Max(active, changed ?? sent) + settle.QuietMs;
            if (changed is null) due = Math.Max(due, sent + settle.FirstMs);
            if (now < due)
            {
                await _clock.Delay(Math.Min(due - now, GrainMs), ended);
                continue;
            }
            if (!await _windows.Answers(window, deadline - now).WaitAsync(ended)) return;
            // A main loop that was slow to answer was inside the action, and has more to do.
            if (_latest == changed && _clock.Now - now <= Math.Max(settle.QuietMs, GrainMs)) return;
            active = _clock.Now;
        }
    }
}
