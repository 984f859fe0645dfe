namespace Halohand;

/// <summary>UI Automation's text has ranges and no offsets, so an offset is the length of the text before it.</summary>
internal static class UiaText
{
    private const int Whole = -1;

    public static Field Read(IUIAutomationTextPattern pattern)
    {
        var document = pattern.get_DocumentRange();
        var text = document.GetText(Whole) ?? "";
        if (Selection(pattern) is not { } selection) return new(text);
        var before = document.Clone();
        before.MoveEndpointByRange(Endpoint.End, selection, Endpoint.Start);
        var start = LengthOf(before);
        return new(text, (start, start + LengthOf(selection)));
    }

    public static IUIAutomationTextRange Range(IUIAutomationTextPattern pattern, int start, int end)
    {
        var (before, range) = (UpTo(pattern, start), UpTo(pattern, end));
        range.MoveEndpointByRange(Endpoint.Start, before, Endpoint.End);
        return range;
    }

    /// <summary>An attribute that differs within the selection comes as an object, and is left out.</summary>
    public static IEnumerable<string> Formatting(IUIAutomationTextPattern pattern)
    {
        if (Selection(pattern) is not { } selection) yield break;
        if (selection.GetAttributeValue(TextAttribute.FontWeight) is int and >= 600) yield return "bold";
        if (selection.GetAttributeValue(TextAttribute.IsItalic) is true) yield return "italic";
        if (selection.GetAttributeValue(TextAttribute.UnderlineStyle) is int and not 0) yield return "underline";
        if (selection.GetAttributeValue(TextAttribute.FontSize) is double size) yield return FormattableString.Invariant($"{size:0.#}pt");
        if (selection.GetAttributeValue(TextAttribute.FontName) is string { Length: > 0 } font) yield return font;
    }

    private static IUIAutomationTextRange UpTo(IUIAutomationTextPattern pattern, int units)
    {
        var range = pattern.get_DocumentRange();
        range.MoveEndpointByRange(Endpoint.End, pattern.get_DocumentRange(), Endpoint.Start);
        return Offsets.Seek(units, count => range.MoveEndpointByUnit(Endpoint.End, TextUnit.Character, count), () => LengthOf(range))
            ? range
            : throw new Failure("action_not_supported", "the app has no caret position at that offset");
    }

    private static IUIAutomationTextRange? Selection(IUIAutomationTextPattern pattern) =>
        pattern.GetSelection() is { } ranges && ranges.get_Length() > 0 ? ranges.GetElement(0) : null;

    private static int LengthOf(IUIAutomationTextRange range) => range.GetText(Whole)?.Length ?? 0;
}
