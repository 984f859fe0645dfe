namespace Halohand;

public static class Blocking
{
    // The pool adds threads past its minimum only slowly, which would make every app wait behind a few hung ones.
    static Blocking() => ThreadPool.SetMinThreads(64, 8);

    /// <summary>Runs a call that waits for another process, off the loop and in COM's multithreaded apartment.</summary>
    public static Task<T> Run<T>(Func<T> work) => Task.Run(work);
}
