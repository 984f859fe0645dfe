namespace Halohand;

/// <summary>Logs every key and button that reaches the app, with keys under X11's names.</summary>
internal sealed class InputLog : IMessageFilter
{
    public static string[] Modifiers => [.. new[] { (Keys.Control, "ctrl"), (Keys.Alt, "alt"), (Keys.Shift, "shift") }
        .Where(each => Control.ModifierKeys.HasFlag(each.Item1)).Select(each => each.Item2)];

    public bool PreFilterMessage(ref Message m)
    {
        if (m.Msg is 0x100 or 0x101 or 0x104 or 0x105)
            Witness.Log("key", new { key = NameOf((Keys)(m.WParam & 0xffff)), down = m.Msg % 2 == 0, modifiers = Modifiers });
        if (m.Msg is >= 0x201 and <= 0x209)
            Witness.Log("button", new { button = m.Msg <= 0x203 ? "left" : m.Msg <= 0x206 ? "right" : "middle", down = (m.Msg - 0x201) % 3 != 1 });
        return false;
    }

    private static string NameOf(Keys key) => key switch
    {
        >= Keys.A and <= Keys.Z when !Control.ModifierKeys.HasFlag(Keys.Shift) => $"{(char)(key + 32)}",
        (>= Keys.A and <= Keys.Z) or (>= Keys.D0 and <= Keys.D9) => $"{(char)key}",
        Keys.Return => "Return",
        _ => key.ToString(),
    };
}
