using static Halohand.Caller;

namespace Halohand;

public class ProtocolTests
{
    [Fact]
    public void AFrameKeepsItsValuesAndLeavesOutNulls()
    {
        var back = Framing.Decode(Framing.Encode(Map(("text", "é👍"), ("big", 1L << 40), ("none", null), ("word", Abilities.SetText))).AsMemory(4));
        Assert.Equal(Map(("text", "é👍"), ("big", 1L << 40), ("word", "setText")), back);
    }

    [Theory]
    [InlineData("02000001")]
    [InlineData("0000")]
    [InlineData("0000000280")]
    [InlineData("0000000107")]
    [InlineData("00000001c1")]
    [InlineData("000000028080")]
    [InlineData("00000005dfffffffff")]
    [InlineData("0000001781a1619191919191919191919191919191919191919101")]
    public Task ABrokenFrameIsRefused(string hex) => Assert.ThrowsAsync<BrokenFrame>(() => Framing.Read(new MemoryStream(Convert.FromHexString(hex))));

    [Fact]
    public void MangledStepsParseOrAreRefusedAndNeverCrash()
    {
        var random = new Random(7);
        var step = Map(("do", "click"), ("at", new Spot(3, 400).ToData()), ("button", "left"), ("count", 1), ("modifiers", new[] { "ctrl" }));
        var (body, parsed) = (Framing.Encode(step)[4..], 0);
        for (var round = 0; round < 10_000; round++)
        {
            var mangled = body.ToArray();
            for (var flips = random.Next(1, 4); flips > 0; flips--) mangled[random.Next(mangled.Length)] = (byte)random.Next(256);
            var error = Record.Exception(() => Step.Of(Framing.Decode(mangled)));
            Assert.True(error is null or BrokenFrame or Failure { Code: "protocol_error" }, $"{Convert.ToHexString(mangled)}: {error}");
            if (error is null) parsed++;
        }
        Assert.InRange(parsed, 1, 5000);
    }

    [Fact]
    public void ARequestEndsAtItsDeadlineOrWhenCancelledWhileOthersAreAnswered() => Loop.Run(async clock =>
    {
        var caller = new Desk(clock).Connect();
        var cancelled = caller.Ask("change", Map(("waitMs", 1e6)));
        caller.Post(Map(("cancel", caller.LastId)));
        Assert.Equal("cancelled", (await cancelled)["code"]);
        var late = caller.Ask("change", Map(("waitMs", 1e6)), 200);
        Assert.Equal("protocol_error", (await caller.Ask("dance"))["code"]);
        Assert.False(late.IsCompleted);
        Assert.Equal("action_timeout", (await late)["code"]);
    });

    [Fact]
    public void TheRelayReachesOthersAndTellsOfASendersLeaving() => Loop.Run(async clock =>
    {
        var desk = new Desk(clock);
        var (asker, first, second) = (desk.Connect(), desk.Connect(), desk.Connect());
        await asker.Ask("relay", Map(("message", "who")));
        await first.Ask("relay", Map(("message", "me"), ("to", 1)));
        asker.HangUp();
        await clock.Until(1000, () => second.Events.Count == 2);
        Assert.Equal(["me"], asker.Events.Select(each => each.OptionalText("message")));
        Assert.Equal(["who", null], second.Events.Select(each => each.OptionalText("message")));
    });

    [Fact]
    public void TheHelperLeavesAfterItsLastClientAndNotForOneOfTwo() => Loop.Run(async clock =>
    {
        var desk = new Desk(clock);
        var running = desk.Service.Run();
        var (first, second) = (desk.Connect(), desk.Connect());
        Assert.Equal(false, (await first.Ask("retire"))["retiring"]);
        first.HangUp();
        await clock.Delay(2 * Service.LingerMs);
        Assert.False(running.IsCompleted);
        second.HangUp();
        await running;
        Assert.Equal(3 * Service.LingerMs, clock.Now);
    });

    [Theory]
    [InlineData(new double[0], 60)]
    [InlineData(new double[] { 10 }, 18)]
    [InlineData(new double[] { 10, 16, 22 }, 30)]
    public void SettlingWaitsForTheFirstChangeAndThenForQuiet(double[] changes, double settled) => Loop.Run(async clock =>
    {
        var desk = new Desk(clock);
        using var settling = new Settling(clock, desk, 101);
        foreach (var at in changes) clock.After(at, desk.Listeners[0]);
        await settling.Wait(1, new(60, 8, 1500), default);
        Assert.Equal(settled, clock.Now);
    });

    [Fact]
    public void ACardsTextCannotPoseAsAnother()
    {
        Assert.Equal("a\ufffdb ↵ c", CardText.Bounded("a\u202eb\nc", 50));
        Assert.Equal("👍👍…89", CardText.Bounded("👍👍23456789", 5));
    }
}
