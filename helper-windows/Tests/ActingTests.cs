using System.Text;
using static Halohand.Caller;

namespace Halohand;

public class ActingTests
{
    private static readonly Data Typing = Map(("do", "type"), ("text", "abcdef"));
    private static readonly Data Pasting = Map(("do", "paste"), ("text", "a\nb"), ("key", "v"), ("modifiers", new[] { "ctrl" }));
    private static readonly Data Chord = Map(("do", "key"), ("key", "Insert"), ("modifiers", new[] { "ctrl" }));
    private static readonly Data Dragging = Map(("do", "drag"), ("from", new Spot(0, 0).ToData()), ("to", new Spot(120, 0).ToData()), ("toWindow", 1));
    private static readonly Data Clicking =
        Map(("do", "click"), ("at", new Spot(5, 5).ToData()), ("button", "left"), ("count", 1), ("modifiers", Array.Empty<string>()));

    [Theory]
    [InlineData("behind", "window_not_focused")]
    [InlineData("covered", "window_not_focused")]
    [InlineData("elevated", "permission_denied")]
    [InlineData("elevated in front", "permission_denied")]
    [InlineData("hung", "action_timeout")]
    [InlineData("holding", "user_active")]
    public void NothingIsSentPastAClosedGate(string gate, string code) => Acting(async (desk, caller) =>
    {
        (desk.Front, desk.Under) = (gate is "behind" or "elevated in front" ? 2 : 1, gate == "covered" ? 2 : 1);
        (desk.Hung, desk.PersonHolds) = (gate == "hung", gate == "holding");
        desk.Elevated.Add(gate switch { "elevated" => 101, "elevated in front" => 102, _ => 0 });
        Fails(await caller.Act(Clicking, ("foreground", gate != "behind")), code, "none");
        Assert.Empty(desk.Sent);
    });

    [Fact]
    public void TheForegroundIsTakenWhenAllowedAndThePointerIsPutBack() => Acting(async (desk, caller) =>
    {
        desk.Front = 2;
        Assert.Empty(await caller.Act(Clicking, ("foreground", true)));
        Assert.Equal(
            [new Stroke.Move(new(15, 25)), new Stroke.Button(MouseButton.Left, true), new Stroke.Button(MouseButton.Left, false), new Stroke.Move(new(900, 900))],
            desk.Sent);
    });

    [Theory]
    [InlineData("focus", "window_not_focused")]
    [InlineData("key", "user_active")]
    [InlineData("escape", "cancelled")]
    public void TypingEndsAtTheNextEvent(string cause, string code) => Acting(async (desk, caller) =>
    {
        desk.OnSend = () =>
        {
            if (cause == "focus") desk.Front = 2;
            else desk.Person.PressedKey(1, cause == "key" ? KeyEffect.Pass : KeyEffect.StopAndSwallow);
        };
        Fails(await caller.Act(Typing, ("foreground", true)), code, "maybe");
        Assert.Equal([new Stroke.Unit('a', true), new Stroke.Unit('a', false)], desk.Sent);
        Assert.Equal(cause == "escape" ? 1 : 0, caller.Events.Count);
    });

    [Fact]
    public void AStoppedDragIsDroppedWhereItBegan() => Acting(async (desk, caller) =>
    {
        desk.OnSend = () =>
        {
            if (desk.Sent.Count == 5) desk.Person.PressedStopKey();
        };
        Fails(await caller.Act(Dragging), "cancelled", "maybe");
        Assert.Equal([new Stroke.Move(new(10, 20)), new Stroke.Button(MouseButton.Left, false), new Stroke.Move(new(900, 900))], desk.Sent[^3..]);
    });

    [Fact]
    public void ThePersonIsWatchedOnlyWhileAnAgentHasControl() => Acting(async (desk, caller) =>
    {
        Assert.False(desk.Watch!.Presses);
        await caller.Act(Typing);
        Assert.True(desk.Watch.Presses);
        Fails(await (await desk.Connect().Joined("Second")).Act(Typing), "busy", "none");
        await caller.Ask("release");
        Assert.False(desk.Watch.Presses);
    });

    [Fact]
    public void APasteIsHiddenAndEveryFormatComesBack() => Acting(async (desk, caller) =>
    {
        List<Clip> theirs = desk.Clips = [new("#13", [1]), new("HTML Format", [2])], offered = [];
        desk.OnSend = () =>
        {
            offered = desk.Clips;
            desk.Fetch!(101);
        };
        Assert.Empty(await caller.Act(Pasting));
        Assert.Equal("a\r\nb\0", Encoding.Unicode.GetString(offered[0].Bytes));
        Assert.Superset(new HashSet<string> { Clipboards.Concealed, "CanIncludeInClipboardHistory", "CanUploadToCloudClipboard" }, offered.Select(clip => clip.Format).ToHashSet());
        Assert.Equal(theirs, desk.Clips[..2]);
        Assert.DoesNotContain(desk.Clips, clip => clip.Format == Clipboards.Concealed);
    });

    [Theory]
    [InlineData("another process fetches first")]
    [InlineData("the person stops the agent")]
    public void ALateAppDoesNotFindThePersonsContent(string meanwhile) => Loop.Run(async clock =>
    {
        var desk = new Desk(clock);
        var (caller, sent) = (await desk.Connect().Joined(), new TaskCompletionSource());
        List<Clip> theirs = desk.Clips = [new("#13", [1])];
        desk.OnSend = () =>
        {
            if (meanwhile == "the person stops the agent") desk.Person.PressedStopKey();
            else desk.Fetch!(102);
            sent.SetResult();
        };
        var pasting = caller.Act(Chord, ("clipboard", "paste"));
        await sent.Task;
        await clock.Delay(500);
        Assert.DoesNotContain(theirs[0], desk.Clips);
        await pasting;
        Assert.Equal(theirs[0], desk.Clips[0]);
    });

    [Theory]
    [InlineData(101, "#1", true, true)]
    [InlineData(Desk.Engine, "#1", true, true)]
    [InlineData(102, "#1", false, false)]
    [InlineData(101, Clipboards.Concealed, true, false)]
    public void TheAgentKeepsOnlyItsAppsPlainCopy(int copier, string beside, bool restored, bool kept) => Acting(async (desk, caller) =>
    {
        Clip theirs = new("#13", [1]), copied = new("#13", [2]);
        desk.Clips = [theirs];
        desk.OnSend = () => (desk.Clips, desk.Owner, desk.Sequence) = ([copied, new(beside, [0])], copier, desk.Sequence + 1);
        await caller.Act(Chord, ("clipboard", "copy"));
        Assert.Equal(restored ? theirs : copied, desk.Clips[0]);
        List<Clip> offered = [];
        desk.OnSend = () => offered = desk.Clips;
        await caller.Act(Chord, ("clipboard", "paste"));
        Assert.Equal(kept, offered.Contains(copied));
    });

    [Fact]
    public void ANewerCopyStays() => Acting(async (desk, caller) =>
    {
        List<Clip> newer = [new("#13", [9])];
        desk.OnSend = () =>
        {
            desk.Fetch!(101);
            (desk.Clips, desk.Owner) = (newer, 102);
        };
        await caller.Act(Pasting);
        Assert.Same(newer, desk.Clips);
    });

    [Fact]
    public void ConcealedContentIsLeftAlone() => Acting(async (desk, caller) =>
    {
        desk.Clips = [new("#13", [1]), new(Clipboards.Concealed, [0])];
        Fails(await caller.Act(Pasting), "unsupported_capability", "none");
        Assert.Equal(0u, desk.Sequence);
    });

    [Fact]
    public void ASwallowedEscapeStaysSwallowedAfterControlHasEnded()
    {
        var gestures = new Gestures(new Desk(new()), _ => { });
        Watch controlled = new(true, true, true, null, 1), free = controlled with { Controlled = false };
        bool Key(bool down, Watch watch) => gestures.Key(Keyboard.Escape, down, watch);
        Assert.Equal([true, true, true, false], [Key(true, controlled), Key(true, free), Key(false, free), Key(true, free)]);
        Assert.False(Key(true, controlled with { Host = 101 }));
    }

    private static void Acting(Func<Desk, Caller, Task> test) => Loop.Run(async clock =>
    {
        var desk = new Desk(clock);
        await test(desk, await desk.Connect().Joined());
    });

    private static void Fails(Data error, string code, string delivery) => Assert.Equal((code, delivery), (error.Text("code"), error.Text("delivery")));
}
