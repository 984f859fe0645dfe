using System.Collections.Concurrent;

namespace Halohand;

/// <summary>The helper's one loop, on a clock that jumps to the next timer whenever nothing else is left to do.</summary>
internal sealed class Loop : Clock
{
    private readonly BlockingCollection<Action> _posted = [];
    private readonly List<(double At, TaskCompletionSource Due, CancellationToken Token)> _timers = [];

    public double Time { get; set; }

    /// <summary>Timers after this never fire, so that a deadline cannot overtake work on another thread.</summary>
    public double Horizon { get; set; } = 20_000;

    public override double Now => Time;

    public static void Run(Func<Loop, Task> test)
    {
        var (loop, before) = (new Loop(), SynchronizationContext.Current);
        SynchronizationContext.SetSynchronizationContext(new Context(loop));
        try
        {
            var running = test(loop);
            while (!running.IsCompleted) loop.Turn();
            running.GetAwaiter().GetResult();
        }
        finally
        {
            SynchronizationContext.SetSynchronizationContext(before);
        }
    }

    public override Task Delay(double ms, CancellationToken token = default)
    {
        var due = new TaskCompletionSource(TaskCreationOptions.RunContinuationsAsynchronously);
        token.Register(() => due.TrySetCanceled(token));
        _timers.Add((Time + Math.Max(0, ms), due, token));
        return due.Task;
    }

    private void Turn()
    {
        _timers.RemoveAll(timer => timer.Token.IsCancellationRequested);
        var next = _timers.Where(timer => timer.At <= Horizon).OrderBy(timer => timer.At).Take(1).ToList();
        if (_posted.TryTake(out var work, next.Count > 0 ? 0 : 60_000))
        {
            work();
            return;
        }
        Assert.True(next.Count > 0, "The test waits for something that never comes.");
        _timers.Remove(next[0]);
        Time = Math.Max(Time, next[0].At);
        next[0].Due.TrySetResult();
    }

    private sealed class Context(Loop loop) : SynchronizationContext
    {
        public override void Post(SendOrPostCallback d, object? state) => loop._posted.Add(() => d(state));
    }
}
