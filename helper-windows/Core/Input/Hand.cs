namespace Halohand;

/// <summary>The agent's keys and pointer. Windows sends input to the window in front, so that is checked before each event.</summary>
public sealed class Hand(Clock clock, IWindows windows, IDevices devices)
{
    private const double RaiseMs = 1500, PatienceMs = 3000, DragStrideMs = 15;
    private const int EventsPerPing = 16;

    private Spot? _home;
    private Spot _aimed;
    private (Spot Home, double Since)? _returning;
    private (Spot At, MouseButton Button, double When)? _lastClick;
    private bool _attended, _raised;
    private int _sent;

    public bool Reaches(IAction action) => action.Foreground || windows.Focused() == action.Window.Id;

    public bool IsBlocked(IAction action) => devices.IsBlocked(action.Window.Id);

    /// <summary>An action raises its window once at most: a later loss of the focus is the person's or the app's doing.</summary>
    public async Task Attend(IAction action)
    {
        var id = action.Window.Id;
        if (IsBlocked(action)) throw new Failure("window_not_focused", "a dialog blocks the window");
        if (!_attended && action.Foreground && windows.Focused() != id)
        {
            await AwaitFreeHands(action);
            windows.Raise(id);
            _raised = true;
            if (!await clock.Until(RaiseMs, () => windows.Focused() == id, action.Ended))
                throw new Failure("activation_failed", "Windows did not let the window come to the front");
        }
        DemandFocus(id);
        _attended = true;
    }

    /// <summary>However it ends, no key or button stays down.</summary>
    public async Task Perform(IAction action, Step step, double hungMs)
    {
        await Attend(action);
        // The focus moves at once, and the window rises when its app gets to it.
        if (_raised && step.Aim is { } aim) await clock.Until(RaiseMs, () => windows.At(action.Window.Bounds.Origin + aim) == action.Window.Id, action.Ended);
        switch (step)
        {
            case Step.Key key:
                await Send(action, hungMs, () => Keyboard.Chord(key, devices.Scan));
                break;
            case Step.Type type:
                foreach (var character in Keyboard.Text(type.Text)) await Send(action, hungMs, () => character);
                break;
            case Step.Move move:
                await Send(action, hungMs, () => [Aim(action, move.To)]);
                break;
            case Step.Click click:
                await Click(action, click, hungMs);
                break;
            case Step.Wheel wheel:
                foreach (var notch in Mouse.Notches(wheel.By))
                    await Send(action, hungMs, () => [Aim(action, wheel.At), .. Keyboard.Holding(wheel.Held, [notch])]);
                break;
            case Step.Drag drag:
                await Drag(action, drag, hungMs);
                break;
        }
    }

    /// <summary>The action is over. Puts the pointer back.</summary>
    public void Rest()
    {
        var home = _home;
        (_home, _attended, _raised) = (null, false, false);
        if (home is not { } spot) return;
        devices.Send([new Stroke.Move(spot)]);
        _returning = (spot, clock.Now);
    }

    /// <summary>Input is queued, so for a moment the pointer can still read as where the last action had it.</summary>
    private Spot PersonsPointer()
    {
        var now = devices.Pointer;
        return _returning is var (home, since) && now == _aimed && clock.Now - since < RaiseMs ? home : now;
    }

    private async Task Click(IAction action, Step.Click click, double hungMs)
    {
        var at = action.Window.Bounds.Origin + click.At;
        // Windows would make a double click of two single ones.
        if (_lastClick is var (lastAt, button, when) && button == click.Button && new Rect(lastAt.X, lastAt.Y, 1, 1).Grown(4).Contains(at))
            await clock.Delay(when + devices.DoubleClickMs - clock.Now, action.Ended);
        Stroke[] once = [new Stroke.Button(click.Button, true), new Stroke.Button(click.Button, false)];
        for (var count = 0; count < click.Count; count++)
        {
            // Some apps ask for the modifiers' state only as they handle the click, but that state is queued with it.
            await Send(action, hungMs, () => [Aim(action, click.At), .. Keyboard.Holding(click.Held, once)]);
            _lastClick = (at, click.Button, clock.Now + 20);
        }
    }

    private async Task Drag(IAction action, Step.Drag drag, double hungMs)
    {
        var from = Aim(action, drag.From).To;
        Spot End()
        {
            var to = (windows.Find(drag.ToWindow) ?? throw new Failure("window_not_found", "the window has closed")).Bounds.Origin + drag.To;
            return windows.At(to) == drag.ToWindow ? to : throw Covered();
        }
        var path = Mouse.Path(from, End()).ToList();
        var down = false;
        try
        {
            await Send(action, hungMs, () => [Aim(action, drag.From), new Stroke.Button(MouseButton.Left, true)], () => devices.Dragging(down = true));
            foreach (var spot in path.Append(path[^1]))
            {
                await clock.Delay(DragStrideMs, action.Ended);
                await Send(action, hungMs, () => [new Stroke.Move(spot)]);
            }
            await clock.Delay(4 * DragStrideMs, action.Ended);
            await Send(action, hungMs, () => [new Stroke.Move(End()), new Stroke.Button(MouseButton.Left, false)], () => down = false);
            // A drop lands where the pointer is when the app gets to it.
            await clock.Delay(4 * DragStrideMs, action.Ended);
        }
        finally
        {
            // Dropped where it was picked up, a drag that was cut short does nothing.
            if (down) devices.Send([new Stroke.Move(from), new Stroke.Button(MouseButton.Left, false)]);
            devices.Dragging(false);
        }
    }

    private Stroke.Move Aim(IAction action, Spot inWindow)
    {
        var spot = action.Window.Bounds.Origin + inWindow;
        return windows.At(spot) == action.Window.Id ? new(spot) : throw Covered();
    }

    private async Task Send(IAction action, double hungMs, Func<List<Stroke>> make, Action? going = null)
    {
        // Events must not pile up in front of an app, where a stop could not take them back.
        if (++_sent % EventsPerPing == 0 && !await windows.Answers(action.Window.Id, hungMs).WaitAsync(action.Ended)) throw Failure.Hung();
        await AwaitFreeHands(action);
        var strokes = make();
        DemandFocus(action.Window.Id);
        action.Sending();
        if (strokes.FindLast(stroke => stroke is Stroke.Move) is Stroke.Move(var to))
        {
            _home ??= PersonsPointer();
            _aimed = to;
        }
        going?.Invoke();
        devices.Send(strokes);
        await clock.Delay(1);
    }

    private async Task AwaitFreeHands(IAction action)
    {
        var free = await clock.Until(PatienceMs, () => !devices.PersonHolds, action.Ended);
        action.Check();
        if (!free) throw new Failure("user_active", "the person holds a modifier key or a mouse button");
    }

    private void DemandFocus(long window)
    {
        if (windows.Focused() != window)
            throw new Failure("window_not_focused", _attended ? "the window lost the focus" : "Windows sends input only to the window in front");
    }

    private static Failure Covered() => new("window_not_focused", "that point is under another window, or outside this one");
}
