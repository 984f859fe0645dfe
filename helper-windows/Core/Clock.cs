using System.Diagnostics;

namespace Halohand;

/// <summary>Monotonic milliseconds.</summary>
public class Clock
{
    private readonly long _began = Stopwatch.GetTimestamp();

    public virtual double Now => Stopwatch.GetElapsedTime(_began).TotalMilliseconds;

    public virtual Task Delay(double ms, CancellationToken token = default) =>
        Task.Delay((int)Math.Clamp(Math.Ceiling(ms), 0, int.MaxValue), token);

    /// <summary>Calls back on the caller's loop. Returns how to call it off.</summary>
    public Action After(double ms, Action then)
    {
        var off = new CancellationTokenSource();
        async void Wait()
        {
            await Delay(ms, off.Token).ConfigureAwait(
                ConfigureAwaitOptions.ContinueOnCapturedContext | ConfigureAwaitOptions.SuppressThrowing | ConfigureAwaitOptions.ForceYielding);
            if (!off.IsCancellationRequested) then();
        }
        Wait();
        return off.Cancel;
    }

    /// <summary>Whether the task ends in time. It runs on if it does not.</summary>
    public async Task<bool> Within(double ms, Task task, CancellationToken token = default)
    {
        if (task.IsCompleted) return true;
        using var over = CancellationTokenSource.CreateLinkedTokenSource(token);
        await Task.WhenAny(task, Delay(ms, over.Token));
        over.Cancel();
        token.ThrowIfCancellationRequested();
        return task.IsCompleted;
    }

    /// <summary>Whether the condition comes true in time.</summary>
    public async Task<bool> Until(double ms, Func<bool> condition, CancellationToken token = default)
    {
        for (var deadline = Now + ms; !condition(); await Delay(4, token))
        {
            if (Now >= deadline) return false;
        }
        return true;
    }
}
