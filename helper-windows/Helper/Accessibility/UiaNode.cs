using System.Runtime.InteropServices;

namespace Halohand;

/// <summary>An element of UI Automation. <c>cached</c> is how much of the tree under it came with it.</summary>
internal sealed class UiaNode(Uia uia, Hwnd window, IUIAutomationElement element, TreeScope cached, string place) : Node
{
    private const int TitleBar = 50037;

    // A few providers give no runtime id.
    public override string Key { get; } =
        element.GetCachedPropertyValue(UiaProperty.RuntimeId) is int[] { Length: > 0 } id ? string.Join('.', id) : place;

    public override Facts Facts => field ??= WithChoice(UiaVocabulary.FactsOf(element.GetCachedPropertyValue));

    public static Node Of(Uia uia, Hwnd window, IUIAutomationElement element, TreeScope cached, string? place = null) =>
        Controls.Around(new UiaNode(uia, window, element, cached, place ?? Guid.NewGuid().ToString()), WindowOf(element));

    public override Node? Fresh(bool deep = false)
    {
        try
        {
            return deep ? uia.Deep(window, element.BuildUpdatedCache, Key) : uia.Alone(window, element.BuildUpdatedCache, Key);
        }
        catch (COMException error) when (Trees.IsGone(error.HResult))
        {
            return null;
        }
    }

    public override IEnumerable<Node> Children()
    {
        var index = 0;
        foreach (var child in Each(CachedChildren()))
        {
            // A window lists the dialogs that it owns, which have gates of their own, and other apps' popups.
            if (WindowOf(child) is { Exists: true } own && own.Root == own && own != window && (own.Kind != WindowKind.Popup || !own.IsKinOf(window))) continue;
            if (child.GetCachedPropertyValue(UiaProperty.ControlType) is TitleBar) continue;
            var place = $"{Key}/{index++}/{child.GetCachedPropertyValue(UiaProperty.Name)}";
            yield return Of(uia, window, child, cached == TreeScope.Subtree ? cached : TreeScope.Element, place);
        }
    }

    public override Field Text() => Offered<IUIAutomationTextPattern>(UiaPattern.Text) is { } text ? UiaText.Read(text) : base.Text();

    public override IEnumerable<string> Formatting() => Offered<IUIAutomationTextPattern>(UiaPattern.Text) is { } text ? UiaText.Formatting(text) : [];

    public override Node? Cell(int row, int column) =>
        Pattern<IUIAutomationGridPattern>(UiaPattern.Grid).GetItem(row, column) is { } cell ? uia.Alone(window, cell.BuildUpdatedCache, $"{Key}/{row},{column}") : null;

    public override IEnumerable<string> Headers() =>
        Each(Offered<IUIAutomationTablePattern>(UiaPattern.Table)?.GetCurrentColumnHeaders()).Select(header => header.get_CurrentName() ?? "");

    public override Action Prepare(Step.On step) => step switch
    {
        Step.Act { Action: "press" } when Facts.Role == "radio" && Facts.Can(Abilities.Select) => Prepare(new Step.Select(step.Handle)),
        Step.Act { Action: "press" or "open" } => Pattern<IUIAutomationInvokePattern>(UiaPattern.Invoke).Invoke,
        Step.Act { Action: "toggle" } => Pattern<IUIAutomationTogglePattern>(UiaPattern.Toggle).Toggle,
        Step.Act { Action: "expand" } => Pattern<IUIAutomationExpandCollapsePattern>(UiaPattern.ExpandCollapse).Expand,
        Step.Act { Action: "collapse" } => Pattern<IUIAutomationExpandCollapsePattern>(UiaPattern.ExpandCollapse).Collapse,
        Step.Focus => element.SetFocus,
        Step.SetText set when Pattern<IUIAutomationValuePattern>(UiaPattern.Value) is var value => () => value.SetValue(set.Text),
        Step.SetNumber set when Pattern<IUIAutomationRangeValuePattern>(UiaPattern.RangeValue) is var range => () => range.SetValue(set.Value),
        Step.SelectText select => UiaText.Range(Pattern<IUIAutomationTextPattern>(UiaPattern.Text), select.Start, select.End).Select,
        Step.Select => Pattern<IUIAutomationSelectionItemPattern>(UiaPattern.SelectionItem).Select,
        Step.Reveal => Reveal,
        _ => throw Failure.Unsupported(),
    };

    public override Action? Scroll(Spot by)
    {
        if (!Facts.Scrolls || Facts.Bounds is not { } view || Offered<IUIAutomationScrollPattern>(UiaPattern.Scroll) is not { } scroll) return null;
        var across = UiaVocabulary.ScrolledTo(scroll.get_CurrentHorizontalScrollPercent(), scroll.get_CurrentHorizontalViewSize(), view.Width, by.X);
        var down = UiaVocabulary.ScrolledTo(scroll.get_CurrentVerticalScrollPercent(), scroll.get_CurrentVerticalViewSize(), view.Height, by.Y);
        return across < 0 && down < 0 ? null : () => scroll.SetScrollPercent(across, down);
    }

    private void Reveal()
    {
        Offered<IUIAutomationVirtualizedItemPattern>(UiaPattern.VirtualizedItem)?.Realize();
        Pattern<IUIAutomationScrollItemPattern>(UiaPattern.ScrollItem).ScrollIntoView();
    }

    /// <summary>One element that goes in the middle of a read does not fail the rest.</summary>
    private IUIAutomationElementArray? CachedChildren()
    {
        try
        {
            return (cached == TreeScope.Element ? uia.WithChildren(element) : element)?.GetCachedChildren();
        }
        catch (COMException error) when (Trees.IsGone(error.HResult))
        {
            return null;
        }
    }

    /// <summary>A combo box that cannot be typed into tells its choice only as a selection.</summary>
    private Facts WithChoice(Facts facts) => facts is { Role: "combobox", Value: null }
        ? facts with { Value = Each(Offered<IUIAutomationSelectionPattern>(UiaPattern.Selection)?.GetCurrentSelection()).FirstOrDefault()?.get_CurrentName() }
        : facts;

    private T? Offered<T>(UiaPattern pattern) where T : class => element.GetCurrentPattern(pattern) as T;

    private T Pattern<T>(UiaPattern pattern) where T : class => Offered<T>(pattern) ?? throw Failure.Unsupported();

    private static Hwnd WindowOf(IUIAutomationElement element) => new(element.GetCachedPropertyValue(UiaProperty.NativeWindowHandle) as int? ?? 0);

    private static IEnumerable<IUIAutomationElement> Each(IUIAutomationElementArray? elements) =>
        elements is null ? [] : Enumerable.Range(0, elements.get_Length()).Select(elements.GetElement);
}
