using System.Text;
using System.Text.Json;
using System.Text.Json.Nodes;

namespace Halohand;

/// <summary>The log and the commands of test/fixtures/README.md. With --person it plays the person, and shows no form.</summary>
internal static class Witness
{
    private static readonly Stream Output = Console.OpenStandardOutput();

    public static void Log(string kind, object? facts = null)
    {
        var line = JsonSerializer.SerializeToNode(facts ?? new { })!.AsObject();
        (line["event"], line["time"]) = (kind, DateTimeOffset.UtcNow.ToUnixTimeMilliseconds());
        Output.Write(Encoding.UTF8.GetBytes(line.ToJsonString() + "\n"));
    }

    [STAThread]
    private static void Main(string[] args)
    {
        Application.SetHighDpiMode(HighDpiMode.PerMonitorV2);
        Application.SetUnhandledExceptionMode(UnhandledExceptionMode.ThrowException);
        var loop = new WindowsFormsSynchronizationContext();
        var form = args is ["--title", var title, ..] ? new Fixture(title) : null;
        Func<JsonNode, object?> run = form is null ? Person.Run : form.Run;
        // A launched app has nobody to take commands from.
        if (args is not [.., "--alone"]) new Thread(() =>
        {
            using var input = new StreamReader(Console.OpenStandardInput());
            while (input.ReadLine() is { } line) loop.Post(_ => Obey(JsonNode.Parse(line)!, run), null);
            Environment.Exit(0);
        })
        { IsBackground = true }.Start();
        if (form is null) Application.Run();
        else Application.Run(form);
    }

    private static void Obey(JsonNode command, Func<JsonNode, object?> run)
    {
        // Input that came before the command is handled before it.
        Application.DoEvents();
        var done = JsonSerializer.SerializeToNode(run(command) ?? new { })!;
        done["id"] = command["id"]?.DeepClone();
        Log("done", done);
    }
}
