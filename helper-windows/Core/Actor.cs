namespace Halohand;

/// <summary>Runs an action's steps behind its gates, and keeps count of how much has reached the app.</summary>
public sealed class Actor(
    Clock clock, Scopes scopes, Charge charge, IWindows windows, Hand hand, Clipboards clipboards, Reader reader, IMarks marks)
{
    // There is one hand. An action that was stopped lets go of its keys before the next one begins.
    private readonly SemaphoreSlim _turn = new(1);

    /// <summary>Whether the person was using the app.</summary>
    public async Task<bool> Control(Request request)
    {
        var until = clock.Now + request.Args.Time("waitMs");
        // A window that is gone or is our own takes no control.
        var window = request.Args.Has("in") ? scopes.Of(request.Args.Map("in")) : null;
        var agent = charge.Take(request);
        if (window is not null) marks.Halo(window.Id);
        if ((HeedsAnyInput(request) ? Fence.Anywhere : window?.Pid) is not { } pid) return false;
        for (var fenced = false; ; charge.Take(request))
        {
            var (verdict, waitMs) = charge.Fence.Judge(pid, agent.Rules.FenceMs);
            if (verdict == Verdict.Open) return fenced;
            fenced |= verdict == Verdict.Fenced;
            if (clock.Now >= until) return true;
            await clock.Delay(Math.Min(waitMs, until - clock.Now), request.Ended);
        }
    }

    public async Task Act(Request request)
    {
        var action = new Running(request, scopes, charge);
        var agent = charge.Take(request);
        marks.Halo(action.Window.Id);
        foreach (var pid in action.FencedBy)
        {
            if (charge.Fence.Judge(pid, agent.Rules.FenceMs) is (Verdict.Unsure, var waitMs)) await clock.Delay(waitMs, request.Ended);
        }
        await _turn.WaitAsync(request.Ended);
        try
        {
            await InTurn(request, action, agent);
        }
        finally
        {
            try { hand.Rest(); }
            finally { _turn.Release(); }
        }
    }

    private static bool HeedsAnyInput(Request request) => request.Args.Has("anyInput") && request.Args.Flag("anyInput");

    private async Task InTurn(Request request, Running action, Agent agent)
    {
        var (args, hungMs) = (request.Args, agent.Rules.HungMs);
        action.Check();
        // What is sent to a hung app would wait in its queue, and land whenever it recovers.
        if (!await windows.Answers(action.Window.Id, hungMs).WaitAsync(request.Ended)) throw Failure.Hung();
        if (args.Has("point")) marks.Point(agent.Label, Spot.Of(args.Map("point")));
        using var settling = new Settling(clock, windows, action.Window.Pid);
        async Task Run()
        {
            if (args.Has("premises")) await reader.Confirm(action.Window, args.List<Data>("premises"), hungMs, request.Ended);
            foreach (var (index, step) in action.Steps.Index())
            {
                action.Preparing = step.Prepares && index < action.Steps.Count - 1;
                action.Check();
                await Perform(action, step, hungMs);
            }
            request.Delivery = Delivery.Performed;
            await settling.Wait(action.Window.Id, action.Settle, request.Ended);
        }
        await (args.Has("clipboard") ? clipboards.Lend(request.Client, args.Choice<ClipboardUse>("clipboard"), action, Run) : Run());
        request.ThrowIfEnded();
    }

    private async Task Perform(Running action, Step step, double hungMs)
    {
        switch (step)
        {
            case Step.On on:
                // Windows has one keyboard focus, so to give it to an element is to take it for the window.
                if (on is Step.Focus) await hand.Attend(action);
                // A modal dialog stops only input. Patterns and messages would get past it.
                if (on is not Step.Reveal && hand.IsBlocked(action)) throw new Failure("element_not_clickable", "a dialog blocks the window");
                await reader.Perform(action, on, hungMs);
                break;
            case Step.Manage manage:
                await windows.Manage(action, manage);
                break;
            case Step.Wheel { Held.Count: 0 } wheel when !hand.Reaches(action) && await reader.Scroll(action, wheel, hungMs):
                break;
            case Step.Paste paste:
                await hand.Attend(action);
                await clipboards.Paste(paste.Text, action, hungMs, () => hand.Perform(action, paste.Chord, hungMs));
                break;
            default:
                await hand.Perform(action, step, hungMs);
                break;
        }
    }

    private sealed class Running : IAction
    {
        private readonly Request _request;
        private readonly Scopes _scopes;
        private readonly Charge _charge;

        public Running(Request request, Scopes scopes, Charge charge)
        {
            (_request, _scopes, _charge) = (request, scopes, charge);
            Steps = [.. request.Args.List<Data>("steps").Select(Step.Of)];
            Settle = Settle.Of(request.Args.Map("settle"));
            Foreground = request.Args.Flag("foreground");
            Window = scopes.Of(request.Args);
            // A drag also lands in the window where it ends.
            HashSet<int> pids = [Window.Pid, .. Steps.OfType<Step.Drag>().Select(drag => scopes.Reachable(drag.ToWindow).Pid)];
            FencedBy = HeedsAnyInput(request) ? [Fence.Anywhere] : pids;
        }

        public List<Step> Steps { get; }
        public Settle Settle { get; }
        public HashSet<int> FencedBy { get; }
        public Window Window { get; private set; }
        public bool Foreground { get; }
        public bool Preparing { get; set; }
        public CancellationToken Ended => _request.Ended;

        public void Check()
        {
            var fenceMs = _charge.Take(_request).Rules.FenceMs;
            if (FencedBy.Any(pid => _charge.Fence.Judge(pid, fenceMs).Verdict == Verdict.Fenced))
                throw new Failure("user_active", $"the person is using the {(FencedBy.Contains(Fence.Anywhere) ? "computer" : "app")}");
            Window = _scopes.Of(_request.Args);
            _scopes.DemandPlainForeground();
        }

        public void Sending()
        {
            Check();
            if (!Preparing) _request.Delivery = Delivery.Maybe;
        }
    }
}
