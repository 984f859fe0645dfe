namespace Halohand;

public enum Modifier { Ctrl, Alt, Shift, Meta }

public enum MouseButton { Left, Middle, Right }

public enum WindowAction { Focus, Move, Resize, Minimize, Maximize, Restore, Close }

/// <summary>The primitives of server/helper/primitives.ts. All of an action's are parsed before the first runs.</summary>
public abstract record Step
{
    /// <summary>One that goes through accessibility.</summary>
    public abstract record On(string Handle) : Step;

    public sealed record Act(string Handle, string Action) : On(Handle);
    public sealed record Focus(string Handle) : On(Handle);
    public sealed record SetText(string Handle, string Text) : On(Handle);
    public sealed record InsertText(string Handle, string Text) : On(Handle);
    public sealed record SelectText(string Handle, int Start, int End) : On(Handle);
    public sealed record SetNumber(string Handle, double Value) : On(Handle);
    public sealed record Select(string Handle) : On(Handle);
    public sealed record Reveal(string Handle) : On(Handle);
    public sealed record Attend : Step;
    public sealed record Move(Spot To) : Step;
    public sealed record Click(Spot At, MouseButton Button, int Count, List<Modifier> Held) : Step;
    public sealed record Drag(Spot From, Spot To, long ToWindow) : Step;
    public sealed record Wheel(Spot At, Spot By, List<Modifier> Held) : Step;
    public sealed record Key(string Name, List<Modifier> Held) : Step;
    public sealed record Type(string Text) : Step;
    public sealed record Paste(string Text, Key Chord) : Step;

    public sealed record Manage(WindowAction Action, int? X, int? Y, int? Width, int? Height) : Step
    {
        public Rect Applied(Rect to) => new(X ?? to.X, Y ?? to.Y, Width ?? to.Width, Height ?? to.Height);
    }

    /// <summary>It only leads up to the steps after it. If those send nothing, the action has not happened.</summary>
    public bool Prepares => this is Attend or Focus or Reveal;

    /// <summary>Where the pointer goes first.</summary>
    public Spot? Aim => this switch { Move move => move.To, Click click => click.At, Drag drag => drag.From, Wheel wheel => wheel.At, _ => null };

    public static Step Of(Data step) => step.Text("do") switch
    {
        "action" => new Act(step.Text("handle"), step.Text("action")),
        "focus" => new Focus(step.Text("handle")),
        "setText" => new SetText(step.Text("handle"), step.Text("text")),
        "insertText" => new InsertText(step.Text("handle"), step.Text("text")),
        "selectText" => new SelectText(step.Text("handle"), step.Natural("start"), step.Natural("end")),
        "setNumber" => new SetNumber(step.Text("handle"), step.Number("value")),
        "select" => new Select(step.Text("handle")),
        "reveal" => new Reveal(step.Text("handle")),
        "attend" => new Attend(),
        "move" => new Move(Spot.Of(step.Map("to"))),
        "click" => new Click(
            Spot.Of(step.Map("at")), step.Choice<MouseButton>("button"), step.Natural("count"), step.Choices<Modifier>("modifiers")),
        "drag" => new Drag(Spot.Of(step.Map("from")), Spot.Of(step.Map("to")), step.Long("toWindow")),
        "wheel" => new Wheel(
            Spot.Of(step.Map("at")), new(step.Int("dx"), step.Int("dy")), step.Has("modifiers") ? step.Choices<Modifier>("modifiers") : []),
        "key" => KeyOf(step),
        "type" => new Type(step.Text("text")),
        "paste" => new Paste(step.Text("text"), KeyOf(step)),
        "window" => ManageOf(step.Choice<WindowAction>("action"), step.Has("bounds") ? step.Map("bounds") : []),
        _ => throw new Failure("protocol_error", "do must name a primitive"),
    };

    private static Key KeyOf(Data step) => new(step.Text("key"), step.Choices<Modifier>("modifiers"));

    private static Manage ManageOf(WindowAction action, Data bounds)
    {
        int? Side(string key) => bounds.Has(key) ? bounds.Int(key) : null;
        return new(action, Side("x"), Side("y"), Side("width"), Side("height"));
    }
}
