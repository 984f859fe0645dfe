using System.Text;

namespace Halohand;

public enum ClipboardUse { Copy, Paste }

/// <summary>One format's content. A standard format is named by its number, as in <c>#13</c>.</summary>
public sealed record Clip(string Format, byte[] Bytes);

public interface IClipboard
{
    /// <summary>Moves on with every change.</summary>
    uint Sequence { get; }

    /// <summary>The process that made the last change, if it said so.</summary>
    int? Owner { get; }

    /// <summary>Reads the formats that <c>choose</c> picks from those that are there.</summary>
    Task<(List<Clip> Clips, uint Sequence)> Read(Func<List<string>, IEnumerable<string>> choose);

    /// <summary>
    /// Replaces the content, if <c>still</c> holds once the clipboard is ours, and says whether it did. With <c>fetched</c>, each
    /// format but the marks is handed over only when asked for, and that is told which process asked, if it said so.
    /// </summary>
    Task<bool> Write(List<Clip> clips, List<Clip> marks, Func<bool> still, Action<int?>? fetched = null);
}

/// <summary>Lends the one clipboard to an agent, and puts the person's content back.</summary>
public sealed class Clipboards(Clock clock, IClipboard clipboard, IWindows windows, IPrograms programs)
{
    public const string Concealed = "ExcludeClipboardContentFromMonitorProcessing", Ignored = "Clipboard Viewer Ignore";
    private const double LateMs = 1000, ReadMs = 3000;
    private const int MaxBytes = 128 << 20;

    private static readonly List<Clip> OutOfHistory = [new("CanIncludeInClipboardHistory", new byte[4]), new("CanUploadToCloudClipboard", new byte[4])];
    private static readonly List<Clip> Hidden = [.. OutOfHistory, new(Concealed, new byte[4]), new(Ignored, new byte[4])];

    private readonly Dictionary<object, List<Clip>> _own = [];

    public void Forget(object agent) => _own.Remove(agent);

    public async Task Paste(string text, IAction action, double hungMs, Func<Task> press)
    {
        var clip = new Clip("#13", Encoding.Unicode.GetBytes(Offsets.WithCrLf(text) + "\0"));
        if (!await Offer([clip], action, hungMs, press)) throw new Failure("action_not_supported", "the app did not take the pasted text");
    }

    /// <summary>Runs the work with the agent's clipboard in place of the person's.</summary>
    public async Task Lend(object agent, ClipboardUse use, IAction action, Func<Task> work)
    {
        if (use == ClipboardUse.Paste)
        {
            await Offer(_own.GetValueOrDefault(agent, []), action, LateMs, work);
            return;
        }
        var (theirs, before) = await Save(action.Ended);
        try
        {
            await work();
        }
        finally
        {
            // Also after a stop, since the Copy may be on its way.
            if (await clock.Until(LateMs, () => clipboard.Sequence != before) && CopiedBy(action.Window.Pid)) await TakeCopy(agent, theirs);
        }
    }

    // A browser engine inside an app copies from a process of its own.
    private bool CopiedBy(int app) =>
        clipboard.Owner is not { } owner || owner == app || (!windows.HasWindow(owner) && programs.Ancestors(owner).Contains(app));

    private async Task TakeCopy(object agent, List<Clip> theirs)
    {
        var copier = clipboard.Owner;
        try
        {
            _own.Remove(agent);
            _own[agent] = (await Save(default, formats => IsConcealed(formats)
                ? throw new Failure("password_field", "the app marks what it copied as a secret")
                : formats.Where(IsPortable))).Clips;
        }
        finally
        {
            await clipboard.Write(theirs, OutOfHistory, () => clipboard.Owner == copier);
        }
    }

    /// <summary>Whether the clips were fetched.</summary>
    private async Task<bool> Offer(List<Clip> clips, IAction action, double waitMs, Func<Task> work)
    {
        var (theirs, before) = await Save(action.Ended);
        var fetched = new TaskCompletionSource<int?>(TaskCreationOptions.RunContinuationsAsynchronously);
        if (!await clipboard.Write(clips, Hidden, () => clipboard.Sequence == before, reader => fetched.TrySetResult(reader)))
            throw new Failure("user_active", "the clipboard changed as it was about to be borrowed");
        var (early, patienceMs) = (fetched.Task.IsCompleted, LateMs);
        try
        {
            await work();
            patienceMs = waitMs;
        }
        finally
        {
            // An app that is late must not find the person's content there, so a stop does not cut this short.
            // Only the first fetch shows, and that can be a clipboard manager's that ignores the marks, or a remote desktop's.
            if (await clock.Within(patienceMs, fetched.Task) && (early || await fetched.Task != action.Window.Pid)) await clock.Delay(LateMs);
            // The write waits for the app to close the clipboard. A newer copy is the person's, and stays.
            await clipboard.Write(theirs, OutOfHistory, () => clipboard.Owner == Environment.ProcessId);
        }
        return fetched.Task.IsCompleted;
    }

    private async Task<(List<Clip> Clips, uint Sequence)> Save(CancellationToken ended, Func<List<string>, IEnumerable<string>>? choose = null)
    {
        var reading = clipboard.Read(choose ?? Restorable);
        if (!await clock.Within(ReadMs, reading, ended)) throw Unsaved("its owner does not hand it over");
        var saved = await reading;
        return saved.Clips.Sum(clip => (long)clip.Bytes.Length) <= MaxBytes ? saved : throw Unsaved("it is too large");
    }

    private static IEnumerable<string> Restorable(List<string> formats)
    {
        // A password manager clears its secret only while it still owns the clipboard.
        if (IsConcealed(formats)) throw Unsaved("it holds concealed content");
        if (formats.Contains("FileContents") && !formats.Contains("#15")) throw Unsaved("it holds files that exist only inside an app");
        return formats.Where(IsPortable);
    }

    private static bool IsConcealed(List<string> formats) => formats.Contains(Concealed) || formats.Contains(Ignored);

    /// <summary>Leaves out drawing handles, which Windows makes anew from the other formats, and what points at the old owner.</summary>
    private static bool IsPortable(string format) =>
        format is not ("#2" or "#3" or "#9" or "#128" or "#130" or "#131" or "#142" or "DataObject" or "Ole Private Data" or Concealed or Ignored)
        && !(format is ['#', .. var number] && int.TryParse(number, out var id) && id is >= 0x200 and <= 0x3ff);

    private static Failure Unsaved(string why) => new("unsupported_capability", $"the person's clipboard cannot be borrowed: {why}");
}
