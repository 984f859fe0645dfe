namespace Halohand;

/// <summary>One controller at a time, and each agent's epoch.</summary>
public sealed class Lock<TAgent>(Clock clock) where TAgent : class
{
    private readonly OrderedDictionary<TAgent, long> _epochs = [];
    private TAgent? _holder;
    private double _lapsesAt;
    private double? _stoppedAt;

    public TAgent? Holder => RemainingMs > 0 ? _holder : null;
    public double RemainingMs => _lapsesAt - clock.Now;
    public double? StoppedAgoMs => clock.Now - _stoppedAt;

    /// <summary>The agent's epoch, which a second join keeps.</summary>
    public long Join(TAgent agent) => _epochs[agent] = _epochs.GetValueOrDefault(agent);

    public void Leave(TAgent agent)
    {
        Release(agent);
        _epochs.Remove(agent);
    }

    public Taking Take(TAgent agent, long epoch, double idleReleaseMs)
    {
        if (!_epochs.TryGetValue(agent, out var current) || current != epoch) return Taking.Cancelled;
        if (Holder is { } holder && !holder.Equals(agent)) return Taking.Busy;
        (_holder, _lapsesAt) = (agent, clock.Now + idleReleaseMs);
        return Taking.Taken;
    }

    public long Release(TAgent agent)
    {
        if (agent.Equals(_holder)) _holder = null;
        return ++_epochs[agent];
    }

    /// <summary>Releases the agents that this reason concerns, and returns them.</summary>
    public List<TAgent> Interrupt(string reason)
    {
        var agents = _epochs.Keys.Where(agent => reason is not ("escape" or "shake") || agent.Equals(Holder)).ToList();
        if (reason is "stop_key" or "command") _stoppedAt = clock.Now;
        foreach (var agent in agents) Release(agent);
        return agents;
    }
}

public enum Taking { Taken, Busy, Cancelled }
