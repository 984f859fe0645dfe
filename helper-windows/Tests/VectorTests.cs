using System.Text.Json;
using System.Text.Json.Nodes;

namespace Halohand;

/// <summary>The state machines against test/vectors, which every helper passes.</summary>
public class VectorTests
{
    public static TheoryData<int> Each(string file, string list) => [.. Enumerable.Range(0, Load(file)[list]!.AsArray().Count)];

    [Theory, MemberData(nameof(Each), "lock", "cases")]
    public void Lock(int index)
    {
        var (file, clock) = (Load("lock"), new Loop());
        var machine = new Lock<string>(clock);
        Play(file["cases"]![index]!, clock, (operation, args) => operation switch
        {
            "join" => machine.Join((string)args[0]!),
            "take" => Data.Word(machine.Take((string)args[0]!, (long)args[1]!, (double)file["rules"]!["idleReleaseMs"]!)),
            "release" => machine.Release((string)args[0]!),
            "leave" => Do(() => machine.Leave((string)args[0]!)),
            "interrupt" => machine.Interrupt((string)args[0]!),
            "holder" => machine.Holder,
            "stoppedAgoMs" => machine.StoppedAgoMs,
            _ => throw new NotSupportedException(operation),
        });
    }

    [Theory, MemberData(nameof(Each), "fence", "cases")]
    public void Fence(int index)
    {
        var (file, clock) = (Load("fence"), new Loop());
        var fence = new Fence(clock);
        Play(file["cases"]![index]!, clock, (operation, args) => operation switch
        {
            "watch" => Do(fence.Watch),
            "unwatch" => Do(fence.Unwatch),
            "lift" => Do(fence.Lift),
            "touch" => Do(() => fence.Touch((int)args[0]!)),
            "hold" => Do(() => fence.Hold((int)args[0]!)),
            "suspect" => Do(() => fence.Suspect((int)args[0]!, (string)args[1]! == "keyboard", (double)args[2]!)),
            "keep" => Do(() => fence.Keep(args[0].Deserialize<int[]>()!)),
            "touchedAt" => fence.TouchedAt((int)args[0]!),
            "verdict" when fence.Judge((int)args[0]!, (double)file["rules"]!["fenceMs"]!) is var (verdict, ms) => new object[] { Data.Word(verdict), ms },
            _ => throw new NotSupportedException(operation),
        });
    }

    [Theory, MemberData(nameof(Each), "keys", "escape")]
    public void Escape(int index)
    {
        var row = Load("keys")["escape"]![index]!;
        Assert.Equal(EffectOf(row), StopKeys.Escape((bool)row["controlled"]!, (bool)row["escapeStops"]!, (bool)row["focusInHost"]!));
    }

    [Theory, MemberData(nameof(Each), "keys", "stopKey")]
    public void StopKey(int index) => Assert.Equal(EffectOf(Load("keys")["stopKey"]![index]!), StopKeys.StopKey((int)Load("keys")["stopKey"]![index]!["agents"]!));

    [Theory, MemberData(nameof(Each), "shake", "traces")]
    public void Shake(int index)
    {
        var (file, clock) = (Load("shake"), new Loop());
        var trace = file["traces"]![index]!;
        var shake = new Shake(clock, file["rules"]!["shake"].Deserialize<ShakeRules>(JsonSerializerOptions.Web)!);
        var buttons = trace["buttons"].Deserialize<List<int>>()!;
        var steps = ((string)trace["steps"]!).Split(' ').Select(int.Parse).Chunk(2).Select(step => new Spot(step[0], step[1]));
        var (seen, at) = (false, default(Spot));
        foreach (var (sample, step) in steps.Prepend(default).Index())
        {
            clock.Time = sample * 1000 / (double)trace["hz"]!;
            if (buttons.Contains(sample)) shake.Button(buttons.IndexOf(sample) % 2 == 0);
            seen |= shake.Move(at += step);
        }
        Assert.Equal((bool)trace["shake"]!, seen);
    }

    private static JsonNode Load(string name) => JsonNode.Parse(File.ReadAllText(Path.Join(AppContext.BaseDirectory, "vectors", $"{name}.json")))!;

    private static KeyEffect EffectOf(JsonNode row) => Enum.Parse<KeyEffect>(((string)row["effect"]!).Replace("_", ""), ignoreCase: true);

    private static object? Do(Action operation)
    {
        operation();
        return null;
    }

    private static void Play(JsonNode vector, Loop clock, Func<string, JsonNode, object?> run)
    {
        foreach (var step in vector["steps"]!.AsArray().Select(step => step!.AsArray()))
        {
            clock.Time = (double)step[0]!;
            var result = JsonSerializer.SerializeToNode(run((string)step[1]!, step[2]!));
            Assert.True(step.Count == 3 || JsonNode.DeepEquals(step[3], result), $"{vector["name"]}: {step.ToJsonString()} gave {result}");
        }
    }
}
