using System.Text.Json;
using static Halohand.Caller;
using static Halohand.UiaProperty;

namespace Halohand;

/// <summary>The reader over a synthetic tree of UI Automation's properties.</summary>
public class ReadingTests
{
    private const int Button = 50000, CheckBox = 50002, Edit = 50004, ListItem = 50007, List = 50008, MenuItem = 50011, Radio = 50013,
        Slider = 50015, Grid = 50028, DataItem = 50029, Document = 50030, Window = 50032, Pane = 50033;

    private static readonly (UiaProperty, object)[] Writable = [(IsValuePatternAvailable, true), (IsTextPatternAvailable, true)];

    [Fact]
    public void PatternsDecideRolesStatesAndActions()
    {
        static string Of(int type, params (UiaProperty, object)[] properties) => new Element(type, "", properties).Facts is var facts
            ? $"{facts.Role}|{facts.States}|{facts.Abilities}|{string.Join(',', facts.Actions)}|{facts.Value}"
            : "";
        Assert.Equal("button|None|None|press|", Of(Button, (IsInvokePatternAvailable, true), (ToggleToggleState, 2)));
        Assert.Equal("checkbox|Checked|None|toggle|", Of(CheckBox, (IsTogglePatternAvailable, true), (ToggleToggleState, 1)));
        Assert.Equal("radio|Checked|Select|press|", Of(Radio, (IsSelectionItemPatternAvailable, true), (SelectionItemIsSelected, true)));
        Assert.Equal("listitem|None|Select|open|", Of(ListItem, (IsSelectionItemPatternAvailable, true), (IsInvokePatternAvailable, true)));
        Assert.Equal("menuitem|Collapsed|None|expand|", Of(MenuItem, (IsExpandCollapsePatternAvailable, true), (IsInvokePatternAvailable, true)));
        Assert.Equal("slider|None|SetNumber||2.5", Of(Slider, (IsRangeValuePatternAvailable, true), (RangeValueValue, 2.5)));
        Assert.Equal("textbox|Editable, Multiline|SetText, SelectText||", Of(Document, Writable));
        Assert.Equal("document|None|None||", Of(Document, [.. Writable, (ValueIsReadOnly, true), (ValueValue, "about:blank")]));
        Assert.Equal("generic|None|None||", Of(7));
    }

    [Fact]
    public void MsaaNeverAsksForAProtectedValue() =>
        Assert.True(MsaaVocabulary.FactsOf(0x2A, 0x20000000, "PIN", null, () => throw new InvalidOperationException(), () => null).Is(States.Password));

    [Theory]
    [InlineData("visible", 99, "Main Rows One File")]
    [InlineData("reachable", 99, "Main Rows One Far File")]
    [InlineData("all", 99, "Main Rows One Far File Open")]
    [InlineData("all", 2, "Main Rows")]
    public void ReachAndTheLimitDecideWhatIsRead(string reach, int limit, string names) => Reading(
        [
            new(List, "Rows", At(20, 100)) { Under = { new(ListItem, "One", At(20, 20)), new(ListItem, "Far", At(200, 20)) } },
            new(MenuItem, "File", (IsExpandCollapsePatternAvailable, true)) { Under = { new(MenuItem, "Open") } },
        ],
        async caller =>
        {
            var read = await Read(caller, reach, limit);
            Assert.Equal(names, string.Join(' ', read.List<Data>("elements").Select(element => element["name"])));
            Assert.Equal((limit == 2, reach == "visible"), (read.Flag("truncated"), read.List<Data>("elements")[1].Has("partial")));
        });

    [Fact]
    public void APasswordStaysWithheldAfterItIsShown()
    {
        var field = new Element(Edit, "hunter2", [.. Writable, (IsPassword, true), (ValueValue, "hunter2")]) { Under = { new(Button, "hunter2") } };
        Reading([field], async caller =>
        {
            var elements = (await Read(caller)).List<Data>("elements");
            field.Properties[IsPassword] = false;
            var on = Scope(("handle", elements[1]["handle"]), ("valueLength", 2), ("limit", 99));
            var all = await caller.Ask("text", Scope(("handle", elements[0]["handle"]), ("limit", 99)));
            Assert.DoesNotMatch("hunter|caret|excerpt|setText", JsonSerializer.Serialize(new object[] { elements, all, await Read(caller), await caller.Ask("inspect", on) }));
            Assert.Equal("password_field", (await caller.Ask("text", on))["code"]);
            Assert.Equal("password_field", (await caller.Act(Map(("do", "setText"), ("handle", on["handle"]), ("text", "x"))))["code"]);
        });
    }

    [Fact]
    public void OffsetsAreConvertedBothWays()
    {
        var field = new Element(Edit, "Notes", [.. Writable, (ValueValue, "👍\r\nold 語 and more")]);
        Reading([field], async caller =>
        {
            var handle = (await Read(caller)).List<Data>("elements")[1]["handle"];
            await caller.Act(Map(("do", "selectText"), ("handle", handle), ("start", 2), ("end", 5)));
            Assert.Equal((4, 7), field.Selection);
            var detail = (await caller.Ask("inspect", Scope(("handle", handle), ("valueLength", 8)))).Map("element");
            Assert.Equal(("\nold 語 a", 1, 16, 2, 5), (detail.Text("value"), detail.Map("excerpt").Int("start"), detail.Map("excerpt").Int("length"), detail.Map("selection").Int("start"), detail.Int("caret")));
        });
    }

    [Fact]
    public void ARecycledElementIsLeftAlone()
    {
        var button = new Element(Button, "Later", (IsInvokePatternAvailable, true));
        Reading([button], async caller =>
        {
            var handle = (await Read(caller)).List<Data>("elements")[1]["handle"];
            button.Properties[Name] = "Delete all";
            var premises = new List<Data> { Map(("handle", handle), ("role", "button"), ("name", "Later")) };
            Assert.Equal("element_not_found", (await caller.Act(Map(("do", "action"), ("handle", handle), ("action", "press")), ("premises", premises)))["code"]);
            Assert.False(button.Entered.Task.IsCompleted);
        });
    }

    [Fact]
    public void APressThatOpensAModalDialogReturnsAndTheAppStaysReadable()
    {
        using var dialog = new ManualResetEventSlim();
        var button = new Element(Button, "Open", (IsInvokePatternAvailable, true)) { Blocks = dialog };
        Reading([button], async caller =>
        {
            var handle = (await Read(caller)).List<Data>("elements")[1]["handle"];
            Assert.Empty(await caller.Act(Map(("do", "action"), ("handle", handle), ("action", "press"))));
            await button.Entered.Task;
            Assert.Equal(2, (await Read(caller)).List<Data>("elements").Count);
            dialog.Set();
        });
    }

    [Fact]
    public void NothingIsPressedBehindAModalDialog() => Loop.Run(async clock =>
    {
        var button = new Element(Button, "Delete", (IsInvokePatternAvailable, true));
        var caller = await new Desk(clock) { Tree = button, Blocked = true }.Connect().Joined();
        var handle = (await Read(caller)).List<Data>("elements")[0]["handle"];
        Assert.Equal("element_not_clickable", (await caller.Act(Map(("do", "action"), ("handle", handle), ("action", "press"))))["code"]);
        Assert.False(button.Entered.Task.IsCompleted);
    });

    [Theory]
    [InlineData(Edit, 7, false, true)]
    [InlineData(Window, 7, false, false)]
    [InlineData(Pane, 7, false, false)]
    [InlineData(Pane, 0, false, true)]
    [InlineData(Pane, 7, true, true)]
    public void AContainerDoesNotPassForTheFocusedField(int type, int window, bool secret, bool told) => Loop.Run(async clock =>
    {
        var caller = await new Desk(clock) { Focus = new Element(type, "", (NativeWindowHandle, window), (IsPassword, secret)) }.Connect().Joined();
        Assert.Equal(told, (await caller.Ask("inspect", Scope(("valueLength", 9)))).Has("element"));
    });

    [Fact]
    public void RowsAreClippedToTheTable() => Reading(
        [new(Grid, "Sheet", (IsGridPatternAvailable, true), (GridRowCount, 200), (GridColumnCount, 2))],
        async caller =>
        {
            var block = Scope(("handle", (await Read(caller)).List<Data>("elements")[1]["handle"]), ("row", 198), ("column", 1), ("rows", 5), ("columns", 5));
            Assert.Equal("""{"headers":["B"],"rows":[["198,1"],["199,1"]]}""", JsonSerializer.Serialize(await caller.Ask("rows", block)));
        });

    [Fact]
    public void HandlesAreBoundedAndNeverReused()
    {
        var handles = new Handles(capacity: 8);
        var given = Enumerable.Range(0, 40).Select(_ => handles.Note(new Element(Button, "OK")).Handle).ToList();
        Assert.Distinct(given);
        Assert.Equal(given[^1], handles.Fresh(given[^1]).Handle);
        Assert.Equal("element_not_found", Assert.Throws<Failure>(() => handles.Fresh(given[0])).Code);
    }

    private static (UiaProperty, object) At(double top, double height) => (BoundingRectangle, new[] { 10, top, 100, height });

    private static Task<Data> Read(Caller caller, string reach = "visible", int limit = 99) =>
        caller.Ask("read", Scope(("reach", reach), ("maxElements", limit), ("valueLength", 99), ("glance", false)));

    private static void Reading(Element[] elements, Func<Caller, Task> test) => Loop.Run(async clock =>
    {
        var root = new Element(Window, "Main");
        root.Under.AddRange(elements);
        await test(await new Desk(clock) { Tree = root }.Connect().Joined());
    });

    private sealed class Element(int type, string name, params (UiaProperty, object)[] properties) : Node
    {
        public Dictionary<UiaProperty, object> Properties { get; } = properties.Concat([(ControlType, type), (Name, name), (IsEnabled, true)]).ToDictionary();
        public List<Element> Under { get; } = [];
        public (int, int) Selection { get; private set; }
        public TaskCompletionSource Entered { get; } = new();
        public ManualResetEventSlim? Blocks { get; init; }
        public override string Key { get; } = Guid.NewGuid().ToString();
        public override Facts Facts => UiaVocabulary.FactsOf(Properties.GetValueOrDefault);

        public override Node? Fresh(bool deep = false) => this;
        public override IEnumerable<Node> Children() => Under;
        public override Field Text() => new(Facts.Value ?? "", Selection);
        public override Node? Cell(int row, int column) => new Element(DataItem, $"{row},{column}");
        public override IEnumerable<string> Headers() => ["A", "B"];

        public override Action Prepare(Step.On step) => () =>
        {
            if (step is Step.SelectText select) Selection = (select.Start, select.End);
            Entered.SetResult();
            Blocks?.Wait();
        };
    }
}
