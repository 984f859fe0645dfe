using System.Diagnostics;

namespace Halohand;

/// <summary>Starts the helper of this user's desktop, unless that has one.</summary>
internal static class Program
{
    private const string Usage = "usage: halohand-helper --socket FILE --version TEXT --log FILE";

    [STAThread]
    private static int Main(string[] args)
    {
        if (args is not ["--socket", var socket, "--version", var version, "--log", var log, .. var rest]) return Refuse(Usage);
        if (Process.GetCurrentProcess().SessionId == 0)
            return Refuse("no desktop: this is a service's or an SSH login's session. Start the client from the desktop");
        if (rest is not ["--detached"])
        {
            // A client can keep its server in a job that ends with it, or end its whole tree. Other agents need the helper still.
            var words = new[] { Environment.ProcessPath!, typeof(Program).Assembly.Location }.Concat(args).Append("--detached");
            Programs.Start(Environment.ProcessPath!, string.Join(' ', words.Select(CommandLine.Quote)), null, null, SW_SHOWNOACTIVATE, DETACHED_PROCESS);
            return 0;
        }
        Console.SetError(new StreamWriter(new FileStream(log, FileMode.Append, FileAccess.Write, FileShare.ReadWrite | FileShare.Delete)) { AutoFlush = true });
        AppDomain.CurrentDomain.UnhandledException += (_, fault) => Log.Note($"{fault.ExceptionObject}\nit crashed with {fault.ExceptionObject.GetType().Name}");
        using var claim = Pipe.Claim(socket);
        if (claim is not null) Live(claim, socket, version);
        return 0;
    }

    private static void Live(FileStream claim, string socket, string version)
    {
        // Every coordinate is then a device pixel, on every monitor.
        Application.SetHighDpiMode(HighDpiMode.PerMonitorV2);
        Application.SetUnhandledExceptionMode(UnhandledExceptionMode.ThrowException);
        var loop = new WindowsFormsSynchronizationContext();
        SynchronizationContext.SetSynchronizationContext(loop);

        var clock = new Clock();
        var service = new Service(clock);
        var marks = new Marks(clock);
        var automation = new Lazy<Uia?>(Uia.Open);
        var windows = new Windows(clock, new Events(loop, automation), new Capture(clock, marks));
        var watcher = new Watcher(loop, windows);
        var devices = new Devices(watcher, $"{socket}.drag");
        var natives = new Natives(windows, new Programs(), watcher, devices, new SystemClipboard(), new Trees(automation), marks, new Cards(clock));
        var operations = new Operations(version, clock, service, natives);

        loop.Post(async _ =>
        {
            var accepting = Pipe.Serve(claim, (stream, pid) => service.Accept(stream, pid, operations));
            await await Task.WhenAny(service.Run(), accepting);
            Application.ExitThread();
        }, null);
        Application.Run();
    }

    private static int Refuse(string why)
    {
        Console.Error.WriteLine(why);
        return 1;
    }
}
