namespace Halohand;

/// <summary>The clients, the relay between them, and when to leave.</summary>
public sealed class Service(Clock clock)
{
    public const double LingerMs = 5000;
    private const double UnwindMs = 2000;

    private readonly List<Client> _clients = [];
    private readonly List<Client> _unwinding = [];
    private readonly HashSet<Client> _senders = [];
    private readonly TaskCompletionSource _leaving = new(TaskCreationOptions.RunContinuationsAsynchronously);
    private Action? _stay;
    private int _accepted;

    public Task Leaving => _leaving.Task;

    public void Leave() => _leaving.TrySetResult();

    public bool IsAlone(Client client) => _clients.All(other => other == client);

    /// <summary>Returns once the helper is to leave, and its requests have let go of what they held.</summary>
    public async Task Run()
    {
        Linger();
        await Leaving;
        foreach (var client in _clients) client.CancelActions("the helper is leaving");
        await clock.Until(UnwindMs, () => !_clients.Concat(_unwinding).Any(client => client.Busy));
        foreach (var client in _clients) client.Close();
    }

    public async Task Accept(Stream stream, int pid, Operations operations)
    {
        var client = new Client(stream, pid, ++_accepted, clock, operations.Perform);
        _clients.Add(client);
        _stay?.Invoke();
        try
        {
            await client.Serve();
        }
        finally
        {
            _clients.Remove(client);
            _unwinding.Add(client);
            _unwinding.RemoveAll(each => !each.Busy);
            if (_senders.Remove(client)) Tell(client, null, null);
            operations.Left(client);
            Linger();
        }
    }

    public void Relay(Client sender, string message, long? to)
    {
        _senders.Add(sender);
        Tell(sender, message, to);
    }

    private void Tell(Client sender, string? message, long? to)
    {
        foreach (var client in _clients.Where(each => to is null ? each != sender : each.Number == to))
            client.Send(new() { ["event"] = "relay", ["from"] = sender.Number, ["message"] = message });
    }

    private void Linger()
    {
        if (_clients.Count == 0) _stay = clock.After(LingerMs, Leave);
    }
}
