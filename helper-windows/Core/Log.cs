namespace Halohand;

/// <summary>What went wrong in the helper itself. It never holds text from the screen.</summary>
public static class Log
{
    public static void Note(string line) => Console.Error.WriteLine(line);

    /// <summary>Leaves out the message, which an app's provider may have written.</summary>
    public static void Note(string what, Exception error) =>
        Note($"{what}: {error.GetType().Name} 0x{error.HResult:x8}\n{error.StackTrace}");
}
