using System.Threading.Channels;

namespace Halohand;

public sealed class Request(Client client, string op, Data args)
{
    private readonly CancellationTokenSource _ending = new();

    public Client Client { get; } = client;
    public string Op { get; } = op;
    public Data Args { get; } = args;

    /// <summary>How much has reached the app, should the request fail now.</summary>
    public Delivery Delivery { get; set; }

    public Failure? Why { get; private set; }
    public CancellationToken Ended => _ending.Token;

    /// <summary>It needs control, and ends when that does.</summary>
    public bool Acts => Op is "control" or "act" or "launch";

    public void End(Failure why)
    {
        if (Why is not null) return;
        Why = why;
        CancelSoon(_ending);
    }

    /// <summary>What waits on it goes on in a later turn of the loop, and not inside whoever ended it.</summary>
    internal static async void CancelSoon(CancellationTokenSource source)
    {
        await Task.Yield();
        source.Cancel();
    }

    public void ThrowIfEnded()
    {
        if (Why is not null) throw Why;
    }
}

/// <summary>One server's connection: its requests run side by side, each with a deadline.</summary>
public sealed class Client(Stream stream, int pid, int number, Clock clock, Func<Request, Task<Data>> perform)
{
    private readonly Dictionary<long, Request> _requests = [];
    private readonly Channel<byte[]> _outbox = Channel.CreateUnbounded<byte[]>();
    private readonly CancellationTokenSource _closing = new();
    private long _unsentBytes;

    public int Pid { get; } = pid;
    public int Number { get; } = number;

    /// <summary>Some request has yet to let go of what it holds, or some reply has yet to leave.</summary>
    public bool Busy => _requests.Count > 0 || (_unsentBytes > 0 && !_closing.IsCancellationRequested);

    /// <summary>Returns when the connection has closed, and has ended every request by then.</summary>
    public async Task Serve()
    {
        var writing = Guarded(async () =>
        {
            while (await _outbox.Reader.WaitToReadAsync(_closing.Token) && _outbox.Reader.TryRead(out var frame))
            {
                await stream.WriteAsync(frame, _closing.Token);
                _unsentBytes -= frame.Length;
            }
        });
        await Guarded(async () =>
        {
            while (await Framing.Read(stream, _closing.Token) is { } message) Receive(message);
        });
        await writing;
        await stream.DisposeAsync();
    }

    public void Close()
    {
        _outbox.Writer.TryComplete();
        Request.CancelSoon(_closing);
        foreach (var request in _requests.Values) request.End(new("cancelled", "the connection has closed"));
    }

    public void Send(Data message)
    {
        var frame = Framing.Encode(message);
        // Messages would pile up for ever behind a client that is suspended.
        if (_unsentBytes > 2L * Framing.MaxFrameBytes) Close();
        else if (_outbox.Writer.TryWrite(frame)) _unsentBytes += frame.Length;
    }

    public void CancelActions(string why)
    {
        foreach (var request in _requests.Values.Where(each => each.Acts)) request.End(new("cancelled", why));
    }

    private async Task Guarded(Func<Task> work)
    {
        try
        {
            await work();
        }
        catch (Exception error) when (error is BrokenFrame or IOException or OperationCanceledException)
        {
            if (!_closing.IsCancellationRequested) Log.Note($"closed the connection of process {Pid}: {error.Message}");
        }
        finally
        {
            Close();
        }
    }

    private void Receive(Data message)
    {
        if (message.GetValueOrDefault("cancel") is long cancelled)
            _requests.GetValueOrDefault(cancelled)?.End(new("cancelled", "the request was cancelled"));
        else if (message.GetValueOrDefault("id") is long id && !_requests.ContainsKey(id))
            _ = Answer(id, message);
        else
            throw new BrokenFrame("a request has no id of its own");
    }

    private async Task Answer(long id, Data message)
    {
        Request? request = null;
        Action? callOff = null;
        try
        {
            var timeoutMs = message.Time("timeoutMs");
            _requests[id] = request = new(this, message.Text("op"), message.Map("args"));
            callOff = clock.After(timeoutMs, () => request.End(new("action_timeout", $"no answer within {timeoutMs:0} ms")));
            Send(new() { ["id"] = id, ["result"] = await perform(request) });
        }
        catch (Exception error)
        {
            var failure = request?.Why ?? error as Failure ?? Unexpected(error);
            var delivery = request?.Acts == true ? request.Delivery : (Delivery?)null;
            Send(new() { ["id"] = id, ["error"] = new Data { ["code"] = failure.Code, ["message"] = failure.Message, ["delivery"] = delivery } });
        }
        finally
        {
            callOff?.Invoke();
            _requests.Remove(id);
        }
    }

    private static Failure Unexpected(Exception error)
    {
        Log.Note("a request failed", error);
        return new("computer_use_unavailable", $"the helper met an unexpected {error.GetType().Name}, which its log shows");
    }
}
