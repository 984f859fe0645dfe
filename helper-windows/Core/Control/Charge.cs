namespace Halohand;

public sealed record Agent(Client Client, string Label, Rules Rules, IReadOnlyList<int> Ancestors);

/// <summary>Who is in charge: joins the lock, the fence and the gestures to the agents, the watcher and the halo.</summary>
public sealed class Charge(Clock clock, IWindows windows, IWatcher watcher, IMarks marks, Func<Spot> pointer) : IPerson
{
    private readonly Lock<Client> _lock = new(clock);
    private readonly OrderedDictionary<Client, Agent> _agents = [];
    private int _cards;
    private int? _host;
    private Shake? _shake;
    private Action? _callOffLapse;

    public Agent? Holder { get; private set; }
    public Fence Fence { get; } = new(clock);
    public IEnumerable<Agent> Agents => _agents.Values;

    public Agent AgentOf(Client client) =>
        _agents.GetValueOrDefault(client) ?? throw new Failure("protocol_error", "this operation needs `join` first");

    public double HungMs(Client client) => _agents.GetValueOrDefault(client)?.Rules.HungMs ?? Rules.DefaultHungMs;

    public Data Join(Agent agent)
    {
        _agents[agent.Client] = agent;
        var epoch = _lock.Join(agent.Client);
        Update();
        return new() { ["epoch"] = epoch, ["stoppedAgoMs"] = _lock.StoppedAgoMs };
    }

    public void Leave(Client client)
    {
        if (!_agents.Remove(client)) return;
        _lock.Leave(client);
        Update();
    }

    public void CatchUp() => watcher.Poll();

    /// <summary>Takes control or keeps it, having first seen all that the person has done until now.</summary>
    public Agent Take(Request request)
    {
        var agent = AgentOf(request.Client);
        watcher.Poll();
        request.ThrowIfEnded();
        var outcome = _lock.Take(agent.Client, request.Args.Long("epoch"), agent.Rules.IdleReleaseMs);
        if (outcome == Taking.Cancelled) throw new Failure("cancelled", "the agent was stopped or released since this call began");
        if (!ReferenceEquals(Holder, agent)) Update();
        return outcome == Taking.Taken ? agent : throw new Failure("busy", $"{Holder?.Label ?? "another agent"} has control");
    }

    public long Release(Client client)
    {
        var epoch = _lock.Release(AgentOf(client).Client);
        client.CancelActions("the agent gave up control");
        Update();
        return epoch;
    }

    public int Interrupt(string reason)
    {
        var clients = _lock.Interrupt(reason);
        foreach (var client in clients)
        {
            client.Send(new() { ["event"] = "interrupted", ["reason"] = reason, ["epoch"] = _lock.Join(client) });
            client.CancelActions(reason == "pause" ? "the person paused the agent" : "the person stopped the agent");
        }
        Update();
        return clients.Count;
    }

    public async Task<int> Asking(Func<Task<int>> ask)
    {
        _cards++;
        try
        {
            Update();
            return await ask();
        }
        finally
        {
            watcher.Poll();
            _cards--;
            Update();
        }
    }

    public void PressedKey(long? window, KeyEffect escape)
    {
        if (escape != KeyEffect.StopAndSwallow) Fence.Touch(windows.PidOf(window) ?? Fence.Anywhere);
        if (escape != KeyEffect.Pass) Interrupt("escape");
    }

    public void PressedStopKey() => Interrupt("stop_key");

    public void PressedButton(long? window, bool held)
    {
        if (held) _shake?.Button(down: true);
        var pid = windows.PidOf(window) ?? Fence.Anywhere;
        if (held) Fence.Hold(pid);
        else Fence.Touch(pid);
    }

    public void LiftedButtons()
    {
        Fence.Lift();
        _shake?.Button(down: false);
    }

    public void MovedPointer(Spot travelled)
    {
        Fence.Touch(Fence.Anywhere);
        if (_shake?.Move(travelled) == true) Interrupt("shake");
    }

    /// <summary>Makes the desktop agree with the lock.</summary>
    private void Update()
    {
        var before = Holder;
        Holder = _lock.Holder is { } client ? _agents[client] : null;
        if (before is not null && before.Client != Holder?.Client) marks.Clear();
        if (!ReferenceEquals(Holder, before))
        {
            _shake = Holder is null ? null : new(clock, Holder.Rules.Shake);
            _host = Holder?.Ancestors.Where(windows.HasWindow).Cast<int?>().FirstOrDefault();
        }
        var wanted = Holder is not null || _cards > 0;
        watcher.Keep(new(wanted, Holder is not null, Holder?.Rules.EscapeStops == true, _host, _agents.Count));
        if (Fence.Watching && !wanted) Fence.Unwatch();
        else if (wanted && !Fence.Watching) BeginWatch();
        _callOffLapse?.Invoke();
        _callOffLapse = Holder is null ? null : clock.After(_lock.RemainingMs, Update);
    }

    private void BeginWatch()
    {
        Fence.Watch();
        // Windows has one idle clock for all devices, and the click that answered a card has reset it.
        foreach (var window in new[] { windows.Focused(), windows.At(pointer()) })
        {
            Fence.Suspect(windows.PidOf(window) ?? Fence.Anywhere, keyboard: false, watcher.IdleMs);
        }
    }
}
