using System.Globalization;

namespace Halohand;

internal sealed class ButtonControl(Node inner, Hwnd window) : StandardControl(inner, window)
{
    private const int BN_CLICKED = 0;

    // BS_PUSHBUTTON, BS_DEFPUSHBUTTON, BS_OWNERDRAW, BS_COMMANDLINK and BS_DEFCOMMANDLINK.
    private bool HasPushStyle => (Window.Style & 0xF) is 0 or 1 or 0xB or 0xE or 0xF;

    private bool Pushes => Facts.Role == "button" && !Facts.Actions.Contains("toggle") && HasPushStyle;

    public override IEnumerable<Node> Children() => Facts.Role == "group" ? Inner.Children() : [];

    public override Action Prepare(Step.On step) => step is Step.Act { Action: "press" } && Pushes ? () => Window.Notify(BN_CLICKED) : base.Prepare(step);

    protected override Facts Describe(Facts facts)
    {
        if (facts.Role == "generic" && HasPushStyle) facts = facts with { Role = "button", Actions = ["press"] };
        // A posted click would get past the modal dialog that has disabled its window.
        return IsWindowEnabled(Window.Handle) && IsWindowEnabled(Window.Root.Handle) ? facts : facts with { States = facts.States | States.Disabled };
    }
}

internal sealed class ComboControl(Node inner, Hwnd window) : StandardControl(inner, window)
{
    private const int CB_GETCOUNT = 0x146, CB_GETCURSEL = 0x147, CB_GETLBTEXT = 0x148, CB_GETLBTEXTLEN = 0x149, CB_SETCURSEL = 0x14E,
        CB_GETDROPPEDSTATE = 0x157, CBN_SELCHANGE = 1, CBN_SELENDOK = 9, MaxOptions = 2000;
    private const uint CBS_OWNERDRAWFIXED = 0x10, CBS_OWNERDRAWVARIABLE = 0x20, CBS_HASSTRINGS = 0x200;

    private bool HasStrings => (Window.Style & (CBS_OWNERDRAWFIXED | CBS_OWNERDRAWVARIABLE)) == 0 || (Window.Style & CBS_HASSTRINGS) != 0;

    public override IEnumerable<Node> Children() => !HasStrings || Facts.Is(States.Expanded)
        ? Inner.Children()
        : Inner.Children().Where(child => child.Facts.Role == "textbox")
            .Concat(Enumerable.Range(0, Math.Clamp(Window.Send(CB_GETCOUNT), 0, MaxOptions)).Select(index => Option.At(Window, index)).OfType<Node>());

    protected override Facts Describe(Facts facts) => facts with
    {
        Role = "combobox",
        Value = HasStrings ? Window.Text() : facts.Value,
        States = (facts.States & ~(States.Expanded | States.Collapsed)) | (Window.Send(CB_GETDROPPEDSTATE) == 0 ? States.Collapsed : States.Expanded),
    };

    /// <summary>An option of a box that is shut.</summary>
    private sealed class Option(Hwnd box, int index, string name) : Node
    {
        public override string Key => $"{box.Id}/option {index}/{name}";

        public override Facts Facts => field ??= new("option", name)
        {
            States = States.Hidden | (box.Send(CB_GETCURSEL) == index ? States.Selected : 0) | (IsWindowEnabled(box.Handle) ? 0 : States.Disabled),
            Abilities = Abilities.Select,
        };

        // The message has no room for the buffer's size, so there is some to spare in case the item grows meanwhile.
        public static Option? At(Hwnd box, int index) =>
            box.Send(CB_GETLBTEXTLEN, index) is >= 0 and var length ? new(box, index, box.Fetch(CB_GETLBTEXT, index, length + 4096)) : null;

        public override Node? Fresh(bool deep = false) => At(box, index);

        public override IEnumerable<Node> Children() => [];

        public override Action Prepare(Step.On step) => () =>
        {
            box.Send(CB_SETCURSEL, index);
            box.Notify(CBN_SELENDOK);
            box.Notify(CBN_SELCHANGE);
        };
    }
}

internal sealed class SliderControl(Node inner, Hwnd window) : StandardControl(inner, window)
{
    private const int TBM_GETPOS = 0x400, TBM_GETRANGEMIN = 0x401, TBM_GETRANGEMAX = 0x402, TBM_SETPOS = 0x405, TB_THUMBPOSITION = 4, TB_ENDTRACK = 8;
    private const uint TBS_VERT = 0x2;

    public override Action Prepare(Step.On step) => step is Step.SetNumber set ? () => Slide((int)Math.Round(set.Value)) : base.Prepare(step);

    protected override Facts Describe(Facts facts) => facts with
    {
        Role = "slider",
        Value = Window.Send(TBM_GETPOS).ToString(CultureInfo.InvariantCulture),
        Range = (Window.Send(TBM_GETRANGEMIN), Window.Send(TBM_GETRANGEMAX)),
        Abilities = facts.Abilities | Abilities.SetNumber,
    };

    private void Slide(int position)
    {
        Window.Send(TBM_SETPOS, 1, position);
        var scroll = (Window.Style & TBS_VERT) == 0 ? WM_HSCROLL : WM_VSCROLL;
        Window.Parent.Post(scroll, (position << 16) | TB_THUMBPOSITION, Window.Handle);
        Window.Parent.Post(scroll, TB_ENDTRACK, Window.Handle);
    }
}
