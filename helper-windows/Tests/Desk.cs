using System.Threading.Channels;

namespace Halohand;

/// <summary>A desktop of plain data in place of the native layer. Window n belongs to process 100 + n.</summary>
internal sealed class Desk : IWindows, IPrograms, IWatcher, IDevices, IClipboard, ITrees, IMarks, ICards
{
    /// <summary>A process without a window. Like process 102, it was started by 101.</summary>
    public const int Engine = 103;

    private readonly Service _service;
    private readonly Operations _operations;

    public Desk(Loop clock) => _operations = new("test", clock, _service = new(clock), new(this, this, this, this, this, this, this, this));

    public Service Service => _service;
    public long Front { get; set; } = 1;
    public long Under { get; set; } = 1;
    public HashSet<int> Elevated { get; } = [];
    public bool Hung { get; set; }
    public List<Stroke> Sent { get; } = [];
    public Action OnSend { get; set; } = () => { };
    public List<Action> Listeners { get; } = [];
    public IPerson Person { get; private set; } = null!;
    public Watch? Watch { get; private set; }
    public Node? Tree { get; set; }
    public Node? Focus { get; set; }
    public bool Blocked { get; set; }
    public List<Clip> Clips { get; set; } = [];
    public Action<int?>? Fetch { get; private set; }
    public Spot Pointer { get; set; } = new(900, 900);
    public bool PersonHolds { get; set; }
    public uint Sequence { get; set; }
    public int? Owner { get; set; }
    public double IdleMs => 1e9;
    public double DoubleClickMs => 500;

    public Caller Connect()
    {
        var caller = new Caller();
        _ = _service.Accept(caller, 1, _operations);
        return caller;
    }

    public Window? Find(long id) => id is 1 or 2 ? new(id, 100 + (int)id, "s", new(10, 20, 400, 300), new(10, 0, 400, 320), []) : null;
    public long? Focused() => Front;
    public long? At(Spot spot) => Under;
    public int? PidOf(long? window) => 100 + (int?)window;
    public bool HasWindow(int pid) => pid != Engine;
    public bool Outranks(int pid) => Elevated.Contains(pid);
    public Task<bool> Answers(long window, double withinMs) => Task.FromResult(!Hung);
    public void Raise(long window) => Front = window;
    public IReadOnlyList<int> Ancestors(int pid) => pid > 101 ? [101] : [];
    public void ReportTo(IPerson person) => Person = person;
    public void Keep(Watch watch) => Watch = watch;
    public bool IsBlocked(long window) => Blocked;
    public short Scan(char letter) => (short)char.ToUpperInvariant(letter);
    public Node? Root(long window) => Tree;
    public Node? Focused(Window window) => Focus;
    public Failure? Explain(Exception error) => null;
    public void Poll() { }
    public void Dragging(bool down) { }
    public void Halo(long window) { }
    public void Point(string label, Spot inWindow) { }
    public void Glance(long window) { }
    public void Clear() { }
    public Task<(List<Data>, List<Data>)> Listing() => throw new NotSupportedException();
    public (List<Rect>, List<Layer>) Layout() => throw new NotSupportedException();
    public Task Manage(IAction action, Step.Manage step) => throw new NotSupportedException();
    public Task<Data> Capture(Window window, Shot shot, double hungMs) => throw new NotSupportedException();
    public Task<List<Data>> Installed() => throw new NotSupportedException();
    public Task<Func<Task>> Prepare(string entry, string? file, IReadOnlyDictionary<string, string> env, bool background) => throw new NotSupportedException();
    public Task<int> Ask(CardText text, double armMs, CancellationToken ended) => throw new NotSupportedException();

    public Action Listen(int? pid, Action changed)
    {
        Listeners.Add(changed);
        return () => Listeners.Remove(changed);
    }

    public void Send(IReadOnlyList<Stroke> strokes)
    {
        Sent.AddRange(strokes);
        Pointer = strokes.OfType<Stroke.Move>().LastOrDefault()?.To ?? Pointer;
        OnSend();
    }

    public async Task<(List<Clip>, uint)> Read(Func<List<string>, IEnumerable<string>> choose)
    {
        await Task.Yield();
        var chosen = choose([.. Clips.Select(clip => clip.Format)]).ToList();
        return (Clips.FindAll(clip => chosen.Contains(clip.Format)), Sequence);
    }

    public Task<bool> Write(List<Clip> clips, List<Clip> marks, Func<bool> still, Action<int?>? fetched = null)
    {
        if (!still()) return Task.FromResult(false);
        (Clips, Fetch, Owner, Sequence) = ([.. clips, .. marks], fetched, Environment.ProcessId, Sequence + 1);
        return Task.FromResult(true);
    }
}

/// <summary>A server's end of the pipe, which is the stream that the helper reads and writes.</summary>
internal sealed class Caller : MemoryStream
{
    private readonly Channel<byte> _requests = Channel.CreateUnbounded<byte>();
    private readonly Dictionary<long, TaskCompletionSource<Data>> _waiting = [];

    public List<Data> Events { get; } = [];
    public long LastId { get; private set; }

    public static Data Scope(params (string Key, object? Value)[] more) => Map([("window", 1), ("pid", 101), ("start", "s"), .. more]);

    public static Data Map(params (string Key, object? Value)[] pairs)
    {
        Data map = [];
        foreach (var (key, value) in pairs) map[key] = value;
        return map;
    }

    public void Post(Data message) => Array.ForEach(Framing.Encode(message), each => _requests.Writer.TryWrite(each));

    public void HangUp() => _requests.Writer.Complete();

    /// <summary>The result, or the error.</summary>
    public Task<Data> Ask(string op, Data? args = null, double timeoutMs = 1e6)
    {
        var reply = _waiting[++LastId] = new(TaskCreationOptions.RunContinuationsAsynchronously);
        Post(Map(("id", LastId), ("op", op), ("args", args ?? []), ("timeoutMs", timeoutMs)));
        return reply.Task;
    }

    public async Task<Caller> Joined(string label = "Agent", double hungMs = 1e6)
    {
        var shake = Map(("reversals", 5), ("windowMs", 800), ("minStroke", 80), ("straightness", 0.85));
        var rules = Map(("idleReleaseMs", 1e6), ("fenceMs", 3000), ("escapeStops", true), ("shake", shake), ("cardArmMs", 500), ("hungMs", hungMs));
        Assert.Equal(0, (await Ask("join", Map(("label", label), ("rules", rules)))).Long("epoch"));
        return this;
    }

    public Task<Data> Act(Data step, params (string Key, object? Value)[] more) => Ask("act", Scope(
        [("epoch", 0), ("steps", new[] { step }), ("foreground", false), ("settle", Map(("firstMs", 60), ("quietMs", 8), ("maxMs", 1500))), .. more]));

    public override async ValueTask<int> ReadAsync(Memory<byte> buffer, CancellationToken cancellationToken = default)
    {
        var count = 0;
        if (!await _requests.Reader.WaitToReadAsync(cancellationToken)) return 0;
        while (count < buffer.Length && _requests.Reader.TryRead(out var each)) buffer.Span[count++] = each;
        return count;
    }

    public override ValueTask WriteAsync(ReadOnlyMemory<byte> buffer, CancellationToken cancellationToken = default)
    {
        var message = Framing.Decode(buffer[4..]);
        if (message.Has("event")) Events.Add(message);
        else _waiting[message.Long("id")].SetResult(message.Map(message.Has("error") ? "error" : "result"));
        return default;
    }
}
