using System.Globalization;

namespace Halohand;

internal class EditControl(Node inner, Hwnd window) : StandardControl(inner, window)
{
    private const uint ES_MULTILINE = 0x4, ES_PASSWORD = 0x20, ES_READONLY = 0x800;
    private const int EM_GETSEL = 0xB0, EM_SETSEL = 0xB1, EM_SCROLLCARET = 0xB7, EM_REPLACESEL = 0xC2, EM_GETPASSWORDCHAR = 0xD2;

    public override unsafe Field Text()
    {
        int start, end;
        Window.Send(EM_GETSEL, (nint)(&start), (nint)(&end));
        return new(Window.Text(), (start, end));
    }

    public override Action Prepare(Step.On step) => step switch
    {
        Step.SetText set => () => Replace(Window, set.Text),
        Step.InsertText insert => () => Window.Send(EM_REPLACESEL, 1, Offsets.WithCrLf(insert.Text)),
        Step.SelectText select => () => Select(select.Start, select.End),
        _ => base.Prepare(step),
    };

    /// <summary>Unlike WM_SETTEXT, this can be undone, and the app hears of it.</summary>
    public static void Replace(Hwnd field, string text)
    {
        field.Send(EM_SETSEL, 0, -1);
        field.Send(EM_REPLACESEL, 1, Offsets.WithCrLf(text));
    }

    protected override Facts Describe(Facts facts)
    {
        var style = Window.Style;
        var (writable, multiline) = ((style & ES_READONLY) == 0, (style & ES_MULTILINE) != 0);
        // A rich edit control hides several lines too.
        var secret = (style & ES_PASSWORD) != 0 || Window.Send(EM_GETPASSWORDCHAR) != 0;
        return facts with
        {
            Role = "textbox",
            HasText = true,
            States = (facts.States & ~(States.Editable | States.Multiline))
                | (writable ? States.Editable : 0) | (multiline ? States.Multiline : 0) | (secret ? States.Password : 0),
            Abilities = (facts.Abilities & ~Abilities.SetText) | Abilities.SelectText | (writable ? Abilities.SetText | Abilities.InsertText : 0),
        };
    }

    private void Select(int start, int end)
    {
        Window.Send(EM_SETSEL, start, end);
        Window.Send(EM_SCROLLCARET);
    }
}

/// <summary>Its positions do not match its text, which has two units for each line end, so ranges are left to the reader.</summary>
internal sealed class RichEditControl(Node inner, Hwnd window) : EditControl(inner, window)
{
    public override Field Text() => Inner.Facts.HasText ? Inner.Text() : new(Window.Text());

    public override Action Prepare(Step.On step) => step is Step.SelectText ? Inner.Prepare(step) : base.Prepare(step);

    protected override Facts Describe(Facts facts) => base.Describe(facts) is var plain && facts.Can(Abilities.SelectText)
        ? plain
        : plain with { Abilities = plain.Abilities & ~Abilities.SelectText };
}

/// <summary>A spin button that is a field and two arrows, and tells no range.</summary>
internal sealed class SpinControl(Node inner, Hwnd field) : StandardControl(inner, field)
{
    public override IEnumerable<Node> Children() => Inner.Children().Where(child => child.Facts.Role == "textbox");

    public override Action Prepare(Step.On step) => step is Step.SetNumber set ? () => Enter(set.Value) : base.Prepare(step);

    protected override Facts Describe(Facts facts) => facts with { Value = Window.Text(), Abilities = facts.Abilities | Abilities.SetNumber };

    private void Enter(double number)
    {
        EditControl.Replace(Window, number.ToString(CultureInfo.CurrentCulture));
        // Sent and not posted, so the field commits its text and the dialog never sees an Enter.
        Window.Send(WM_KEYDOWN, VK_RETURN);
    }
}
