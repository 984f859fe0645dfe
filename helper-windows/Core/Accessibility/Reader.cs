namespace Halohand;

/// <summary>
/// The operations and primitives that go through accessibility. A COM call cannot be cancelled, so each request has a
/// thread, and one that gets no answer is left behind. It can then send nothing, since only the loop starts a deed.
/// </summary>
public sealed class Reader(Clock clock, IWindows windows, ITrees trees)
{
    private const double ModalMs = 150;

    private readonly Dictionary<(long Id, string Start), Handles> _handles = [];

    /// <summary>Forgets the elements of every other window.</summary>
    public void Keep(HashSet<long> ids)
    {
        foreach (var key in _handles.Keys.Where(key => !ids.Contains(key.Id) && windows.Find(key.Id) is null).ToList()) _handles.Remove(key);
    }

    public Task<Data> Read(Window window, Data args, double hungMs, CancellationToken ended) => Ask(window, hungMs, (handles, progress) =>
    {
        var walk = new Walk(
            handles, args.Choice<Reach>("reach"), args.Natural("depth", int.MaxValue), args.Natural("maxElements"), args.Natural("valueLength"), progress);
        if (args.OptionalText("root") is { } handle)
        {
            var root = handles.Fresh(handle, deep: true);
            var (view, hidden, _) = Describe.Surroundings(root, window);
            walk.Add(root, view, hidden);
        }
        else
        {
            var roots = Roots(window, handles);
            walk.Apart.UnionWith(roots.Select(root => root.Known.Node.Key));
            foreach (var (root, view) in roots) walk.Add(root, view);
        }
        return new Data { ["elements"] = walk.Elements, ["truncated"] = walk.Truncated };
    }, ended);

    public Task<Data> Inspect(Window window, Data args, double hungMs, CancellationToken ended) => Ask(window, hungMs, (handles, _) =>
    {
        var known = args.OptionalText("handle") is { } handle ? handles.Fresh(handle)
            : trees.Focused(window) is { Facts.OnlyContains: false } node ? handles.Note(node) : null;
        return new Data { ["element"] = known is null ? null : Describe.Detail(known, window, args.Natural("valueLength")) };
    }, ended);

    public Task<Data> Text(Window window, Data args, double hungMs, CancellationToken ended) => Ask(window, hungMs, (handles, progress) =>
        Contents.Text(handles, handles.Fresh(args.Text("handle"), deep: true), args.Natural("limit"), progress), ended);

    public Task<Data> Rows(Window window, Data args, double hungMs, CancellationToken ended) => Ask(window, hungMs, (handles, progress) =>
        Contents.Rows(handles, handles.Fresh(args.Text("handle")), new(args.Int("column"), args.Int("row"), args.Natural("columns"), args.Natural("rows")), progress), ended);

    public Task<Data> Cell(Window window, Data args, double hungMs, CancellationToken ended) => Ask(window, hungMs, (handles, _) =>
    {
        var cell = Contents.Cell(handles, handles.Fresh(args.Text("handle")), args.Int("row"), args.Int("column"));
        return new Data { ["element"] = Describe.Detail(cell, window, args.Natural("valueLength")) };
    }, ended);

    /// <summary>Throws unless each of an action's premises holds.</summary>
    public Task Confirm(Window window, IEnumerable<Data> premises, double hungMs, CancellationToken ended) => Ask(window, hungMs, (handles, _) =>
    {
        foreach (var premise in premises)
        {
            var known = handles.Fresh(premise.Text("handle"));
            var renamed = premise.OptionalText("name") is { } name && Describe.NameOf(known) != name;
            if (renamed || known.Node.Facts.Role != premise.Text("role")) throw Failure.Gone();
            if (premise.Has("at") && known.Node.Facts.Bounds?.Contains(window.Bounds.Origin + Spot.Of(premise.Map("at"))) != true)
                throw new Failure("element_not_clickable", "the element has just moved");
            if (premise.Has("focused") && premise.Flag("focused") && !known.Node.Facts.Is(States.Focused)
                && trees.Focused(window) is { Facts: { OnlyContains: false, Role: not "option" } } focus && focus.Key != known.Node.Key)
                throw new Failure("focus_unverified", "the app has just moved the focus to another element");
        }
        return true;
    }, ended);

    public async Task Perform(IAction action, Step.On step, double hungMs) =>
        await Do(action, await Ask(action.Window, hungMs, (handles, _) => Prepare(handles.Fresh(step.Handle), step), action.Ended), step is Step.Act, hungMs);

    /// <summary>Scrolls the innermost thing under the point that can go that way. False if there is none.</summary>
    public async Task<bool> Scroll(IAction action, Step.Wheel wheel, double hungMs)
    {
        var at = action.Window.Bounds.Origin + wheel.At;
        var deed = await Ask(action.Window, hungMs, (_, progress) =>
        {
            Action? Under(Node node, int level)
            {
                progress();
                if (level > 100 || node.Facts.Is(States.Offscreen | States.Hidden) || (node.Facts.Bounds is { IsEmpty: false } bounds && !bounds.Contains(at))) return null;
                return node.Children().Select(child => Under(child, level + 1)).FirstOrDefault(found => found is not null) ?? node.Scroll(wheel.By);
            }
            return trees.Root(action.Window.Id) is { } root ? Under(root, 0) : null;
        }, action.Ended);
        if (deed is not null) await Do(action, deed, false, hungMs);
        return deed is not null;
    }

    private List<(Known Known, Rect View)> Roots(Window window, Handles handles)
    {
        List<(Known, Rect)> roots = [];
        foreach (var (id, view) in window.Popups.Prepend(new(window.Id, window.Frame)))
        {
            if (trees.Root(id) is not { } node) continue;
            var known = handles.Note(node);
            known.Floats = true;
            roots.Add((known, view));
        }
        return roots;
    }

    private static Action Prepare(Known known, Step.On step)
    {
        var facts = known.Node.Facts;
        if (known.Secret && step is Step.SetText or Step.InsertText or Step.SelectText) throw new Failure("password_field", "the element is a password field");
        if (facts.Is(States.Disabled) && step is not Step.Reveal) throw new Failure("element_not_clickable", "the element is disabled");
        var offered = step switch
        {
            Step.Act act => facts.Actions.Contains(act.Action),
            Step.Focus => facts.Can(Abilities.Focus),
            Step.SetText => facts.Can(Abilities.SetText),
            Step.InsertText => facts.Can(Abilities.InsertText),
            Step.SelectText => facts.Can(Abilities.SelectText),
            Step.SetNumber => facts.Can(Abilities.SetNumber),
            Step.Select => facts.Can(Abilities.Select),
            _ => facts.Can(Abilities.Reveal),
        };
        if (!offered) throw Failure.Unsupported();
        if (step is not Step.SelectText select) return known.Node.Prepare(step);
        var text = known.Node.Text().Text;
        if (select.Start > select.End || select.End > Offsets.Length(text)) throw new Failure("invalid_argument", "the range is not within the text");
        return known.Node.Prepare(select with { Start = Offsets.ToUnits(text, select.Start), End = Offsets.ToUnits(text, select.End) });
    }

    private async Task Do(IAction action, Action deed, bool mayOpenDialog, double hungMs)
    {
        action.Sending();
        var done = OnThread(() =>
        {
            deed();
            return true;
        });
        // A call that has opened a modal dialog lasts as long as that does, while the app's loop runs on inside it.
        if (mayOpenDialog && !await clock.Within(ModalMs, done, action.Ended)
            && await windows.Answers(action.Window.Id, hungMs).WaitAsync(action.Ended) && !done.IsCompleted) return;
        if (!await clock.Within(hungMs, done, action.Ended)) throw Failure.Hung();
        await done;
    }

    private async Task<T> Ask<T>(Window window, double hungMs, Func<Handles, Action, T> work, CancellationToken ended)
    {
        // No thread is lost to an app that is known to hang.
        if (!await windows.Answers(window.Id, hungMs).WaitAsync(ended)) throw Failure.Hung();
        if (!_handles.TryGetValue((window.Id, window.Start), out var handles)) _handles[(window.Id, window.Start)] = handles = new();
        var (answers, wanted) = (0L, true);
        var asking = OnThread(() => work(handles, () =>
        {
            Interlocked.Increment(ref answers);
            if (!Volatile.Read(ref wanted)) throw new OperationCanceledException();
        }));
        try
        {
            for (var seen = 0L; !await clock.Within(hungMs, asking, ended); seen = Interlocked.Read(ref answers))
            {
                if (Interlocked.Read(ref answers) == seen) throw Failure.Hung();
            }
            return await asking;
        }
        finally
        {
            Volatile.Write(ref wanted, false);
        }
    }

    private Task<T> OnThread<T>(Func<T> work) => Blocking.Run(() =>
    {
        try
        {
            return work();
        }
        catch (Exception error) when (trees.Explain(error) is { } failure)
        {
            throw failure;
        }
    });
}
