namespace Halohand;

/// <summary>Reads the person's raw keys and mouse, on the hooks' thread, and reports what they amount to.</summary>
public sealed class Gestures(IWindows windows, Action<Action<IPerson>> report)
{
    private const int MostEchoes = 32;

    private readonly Queue<Spot> _aimedAt = [];
    private readonly HashSet<int> _modifiers = [];
    private readonly HashSet<int> _swallowed = [];
    private readonly HashSet<int> _buttons = [];
    private volatile bool _holding;
    private Spot? _pointer;
    private Spot _travelled;

    /// <summary>The person holds a modifier or a button, which would mix with the agent's input.</summary>
    public bool Holding => _holding;

    /// <summary>A swallowed key is still down, so the keyboard has to be heard until it is up.</summary>
    public bool Swallowing => _swallowed.Count > 0;

    /// <summary>Begins afresh from the keys that are down now, since hooks see only changes.</summary>
    public void Begin(IEnumerable<int> modifiers)
    {
        _modifiers.Clear();
        _modifiers.UnionWith(modifiers);
        _swallowed.Clear();
        _buttons.Clear();
        _pointer = null;
        NoteHolding();
    }

    /// <summary>Everything is up, whatever was last heard.</summary>
    public bool LetGo()
    {
        Begin([]);
        report(person => person.LiftedButtons());
        return true;
    }

    /// <summary>Whether to swallow it. A swallowed key's repeats and its release are swallowed too.</summary>
    public bool Key(int key, bool down, Watch watch)
    {
        if (Keyboard.ModifierOf(key) is not null)
        {
            // A modifier alone is not use of an app, or the stop key would raise the fence before it stopped anything.
            _ = down ? _modifiers.Add(key) : _modifiers.Remove(key);
            NoteHolding();
            return false;
        }
        if (!down) return _swallowed.Remove(key);
        if (_swallowed.Contains(key)) return true;
        if (key == Keyboard.Period && Holds(Modifier.Ctrl) && Holds(Modifier.Alt) && Holds(Modifier.Shift)
            && StopKeys.StopKey(watch.Agents) == KeyEffect.StopAndSwallow)
        {
            report(person => person.PressedStopKey());
            return _swallowed.Add(key);
        }
        var window = windows.Focused();
        var effect = key == Keyboard.Escape
            ? StopKeys.Escape(watch.Controlled, watch.EscapeStops, watch.Host is not null && windows.PidOf(window) == watch.Host)
            : KeyEffect.Pass;
        if (watch.Presses) report(person => person.PressedKey(window, effect));
        return effect == KeyEffect.StopAndSwallow && _swallowed.Add(key);
    }

    public void Button(int button, bool down, Spot at)
    {
        _ = down ? _buttons.Add(button) : _buttons.Remove(button);
        NoteHolding();
        if (down) Pressed(at, held: true);
        else if (_buttons.Count == 0) report(person => person.LiftedButtons());
    }

    public void Wheel(Spot at) => Pressed(at, held: false);

    /// <summary>There is one pointer, so the agent's jumps are taken out of the path that a shake is read from.</summary>
    public void Moved(Spot to, bool ours)
    {
        var step = to - (_pointer ?? to);
        _pointer = to;
        if (ours) _aimedAt.Enqueue(to);
        if (_aimedAt.Count > MostEchoes) _aimedAt.Dequeue();
        // Where the pointer mirrors another system's, a move of ours comes back a moment later without its tag.
        if (_aimedAt.Contains(to)) return;
        _aimedAt.Clear();
        var travelled = _travelled += step;
        report(person => person.MovedPointer(travelled));
    }

    private void Pressed(Spot at, bool held)
    {
        var window = windows.At(at);
        report(person => person.PressedButton(window, held));
    }

    private bool Holds(Modifier modifier) => _modifiers.Any(key => Keyboard.ModifierOf(key) == modifier);

    private void NoteHolding() => _holding = _modifiers.Count + _buttons.Count > 0;
}
