namespace Halohand;

/// <summary>A thread with a message loop and a hidden window of its own, for work that must not share the helper's loop.</summary>
internal sealed class MessageThread : NativeWindow
{
    private readonly Func<Message, bool> _handle;
    private readonly TaskCompletionSource<TaskScheduler> _ready = new(TaskCreationOptions.RunContinuationsAsynchronously);

    public MessageThread(string name, ThreadPriority priority, Func<Message, bool> handle)
    {
        _handle = handle;
        var thread = new Thread(() =>
        {
            CreateHandle(new() { Parent = HWND_MESSAGE });
            SynchronizationContext.SetSynchronizationContext(new WindowsFormsSynchronizationContext());
            _ready.SetResult(TaskScheduler.FromCurrentSynchronizationContext());
            Application.Run();
        })
        { Name = name, IsBackground = true, Priority = priority };
        thread.SetApartmentState(ApartmentState.STA);
        thread.Start();
    }

    public Task<T> Run<T>(Func<T> work) => Task.Factory.StartNew(work, CancellationToken.None, TaskCreationOptions.None, _ready.Task.Result);

    protected override void WndProc(ref Message m)
    {
        if (!_handle(m)) base.WndProc(ref m);
    }
}
