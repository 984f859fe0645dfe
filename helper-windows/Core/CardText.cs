using System.Text.RegularExpressions;

namespace Halohand;

/// <summary>An app's or an agent's words, made fit to stand on a card.</summary>
public sealed partial record CardText(string Heading, string Identity, string Body, List<string> Buttons)
{
    public static CardText Of(Data args)
    {
        List<string> buttons = [.. args.List<string>("buttons").Select(button => Bounded(button, 30))];
        if (buttons.Count is 0 or > 4) throw new Failure("protocol_error", "buttons must hold one to four names");
        return new(Bounded(args.Text("heading"), 160), Bounded(args.Text("identity"), 240), Bounded(args.Text("body"), 600, 8), buttons);
    }

    /// <summary>Cuts from the middle, as the end of a path or a command says as much as its start.</summary>
    public static string Bounded(string text, int length, int lines = 1)
    {
        var whole = Offsets.Length(text);
        if (whole > length) text = $"{Offsets.Slice(text, 0, length / 2)}…{Offsets.Slice(text, whole - ((length - 1) / 2), whole)}";
        var parts = Deceiving().Replace(text, "\ufffd").Replace('\t', ' ').Split('\n', lines);
        return string.Join('\n', parts.Select(part => part.Replace("\n", " ↵ ")));
    }

    // Controls, and the marks that reverse the direction of text, with which a name could pose as another.
    [GeneratedRegex(@"[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]")]
    private static partial Regex Deceiving();
}
