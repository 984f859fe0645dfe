namespace Halohand;

/// <summary>The native layer: all that the core needs of Windows.</summary>
public sealed record Natives(
    IWindows Windows, IPrograms Programs, IWatcher Watcher, IDevices Devices, IClipboard Clipboard, ITrees Trees, IMarks Marks, ICards Cards);

/// <summary>Puts the core's parts together, and answers each operation of the protocol.</summary>
public sealed class Operations
{
    private static readonly Data Capabilities = new()
    {
        ["desktop"] = "Windows",
        ["accessibility"] = "UI Automation, MSAA and the standard controls' messages",
        ["input"] = "the window in front only (SendInput), with the pointer put back",
        ["capture"] = "one window, also when covered (PrintWindow)",
        ["fence"] = "the person's keys, clicks and scrolling, per app",
        ["stop"] = "Esc, a shake of the mouse, or Ctrl+Alt+Shift+.",
        ["card"] = "a window that takes no focus",
    };

    private readonly string _version;
    private readonly Clock _clock;
    private readonly Service _service;
    private readonly Natives _system;
    private readonly Scopes _scopes;
    private readonly Charge _charge;
    private readonly Clipboards _clipboards;
    private readonly Reader _reader;
    private readonly Actor _actor;

    public Operations(string version, Clock clock, Service service, Natives system)
    {
        (_version, _clock, _service, _system) = (version, clock, service, system);
        _scopes = new(system.Windows, Environment.ProcessId);
        _charge = new(clock, system.Windows, system.Watcher, system.Marks, () => system.Devices.Pointer);
        _clipboards = new(clock, system.Clipboard, system.Windows, system.Programs);
        _reader = new(clock, system.Windows, system.Trees);
        _actor = new(clock, _scopes, _charge, system.Windows, new(clock, system.Windows, system.Devices), _clipboards, _reader, system.Marks);
        system.Watcher.ReportTo(_charge);
    }

    public void Left(Client client)
    {
        _charge.Leave(client);
        _clipboards.Forget(client);
    }

    public async Task<Data> Perform(Request request)
    {
        var (args, client) = (request.Args, request.Client);
        switch (request.Op)
        {
            case "hello": return new() { ["version"] = _version, ["pid"] = Environment.ProcessId, ["capabilities"] = Capabilities };
            case "stop": return new() { ["agents"] = _charge.Interrupt("command") };
            case "interrupt": return new() { ["agents"] = _charge.Interrupt("pause") };
            case "retire":
                if (_service.IsAlone(client)) _service.Leave();
                return new() { ["retiring"] = _service.IsAlone(client) };
            case "join":
                return _charge.Join(new(client, args.Text("label"), Rules.Of(args.Map("rules")), _system.Programs.Ancestors(client.Pid)));
            case "status": return new() { ["controller"] = _charge.Holder?.Label, ["mine"] = _charge.Holder?.Client == client };
            // Windows has no permission to ask for.
            case "permit": return [];
            case "relay":
                _service.Relay(client, args.Text("message"), args.Has("to") ? args.Long("to") : null);
                return [];
            case "control": return new() { ["fenced"] = await _actor.Control(request) };
            case "release": return new() { ["epoch"] = _charge.Release(client) };
            case "ask":
                var (text, armMs) = (CardText.Of(args), _charge.AgentOf(client).Rules.CardArmMs);
                return new() { ["button"] = await _charge.Asking(() => _system.Cards.Ask(text, armMs, request.Ended)) };
            case "windows": return await Windows(request);
            case "screen":
                var (monitors, layers) = _system.Windows.Layout();
                return new()
                {
                    ["monitors"] = monitors.ConvertAll(monitor => monitor.ToData()),
                    ["layers"] = layers.ConvertAll(layer => layer.ToData()),
                    ["pointer"] = _system.Devices.Pointer.ToData(),
                };
            case "installed": return new() { ["apps"] = await _system.Programs.Installed().WaitAsync(request.Ended) };
            case "launch":
                await Launch(request);
                return [];
            case "read": return await Look(request, _reader.Read, args.Flag("glance"));
            case "inspect": return await Look(request, _reader.Inspect);
            case "text": return await Look(request, _reader.Text);
            case "rows": return await Look(request, _reader.Rows);
            case "cell": return await Look(request, _reader.Cell);
            case "capture":
                return await Look(request, (window, _, hungMs, ended) => _system.Windows.Capture(window, Shot.Of(args), hungMs).WaitAsync(ended), true);
            case "act":
                await _actor.Act(request);
                return [];
            case "change":
                using (var changes = new Settling(_clock, _system.Windows, args.Has("pid") ? args.Pid("pid") : null))
                    await changes.NextChange(args.Time("waitMs"), request.Ended);
                return [];
            default: throw new Failure("protocol_error", "op must name an operation");
        }
    }

    private async Task<Data> Look(Request request, Func<Window, Data, double, CancellationToken, Task<Data>> look, bool glance = false)
    {
        var window = _scopes.Of(request.Args);
        var result = await look(window, request.Args, _charge.HungMs(request.Client), request.Ended);
        if (glance) _system.Marks.Glance(window.Id);
        return result;
    }

    private async Task<Data> Windows(Request request)
    {
        var (windows, processes) = await _system.Windows.Listing().WaitAsync(request.Ended);
        _charge.CatchUp();
        _charge.Fence.Keep([.. processes.Select(process => process.Pid("pid"))]);
        _reader.Keep([.. windows.Select(window => window.Long("id"))]);
        foreach (var process in processes)
        {
            process["own"] = _scopes.IsOwn(process.Pid("pid")) ? true : null;
            process["touchedAt"] = _charge.Fence.TouchedAt(process.Pid("pid"));
        }
        var ancestors = _charge.Agents.Select(agent => agent.Ancestors);
        return new() { ["windows"] = windows, ["processes"] = processes, ["ancestors"] = ancestors, ["now"] = _clock.Now };
    }

    private async Task Launch(Request request)
    {
        var (args, env) = (request.Args, request.Args.Map("env"));
        _charge.Take(request);
        var start = await _system.Programs
            .Prepare(args.Text("entry"), args.OptionalText("file"), env.Keys.ToDictionary(name => name, env.Text), args.Flag("background"))
            .WaitAsync(request.Ended);
        _charge.Take(request);
        request.Delivery = Delivery.Maybe;
        await start().WaitAsync(request.Ended);
    }
}
