using System.Globalization;

namespace Halohand;

/// <summary>The clipboard, on a thread of its own, since reading it waits for the app that owns it.</summary>
internal sealed unsafe class SystemClipboard : IClipboard
{
    private const int PatienceMs = 2000;
    private const uint FirstRegistered = 0xC000;

    private readonly Lazy<MessageThread> _thread;
    private (List<Clip> Clips, Action<int?>? Fetched) _offer = ([], null);

    public SystemClipboard() => _thread = new(() => new("clipboard", ThreadPriority.Normal, Render));

    public uint Sequence => GetClipboardSequenceNumber();

    public int? Owner => PidOf(GetClipboardOwner());

    public Task<(List<Clip>, uint)> Read(Func<List<string>, IEnumerable<string>> choose) => Opened(() =>
    {
        List<string> formats = [];
        for (var format = EnumClipboardFormats(0); format != 0; format = EnumClipboardFormats(format)) formats.Add(NameOf(format));
        // An app may list a format that it then fails to make, and nobody could have pasted that either.
        var clips = choose(formats).Select(name => BytesOf(IdOf(name)) is { } bytes ? new Clip(name, bytes) : null).OfType<Clip>().ToList();
        return (clips, Sequence);
    });

    public Task<bool> Write(List<Clip> clips, List<Clip> marks, Func<bool> still, Action<int?>? fetched = null) => Opened(() =>
    {
        if (!still()) return false;
        EmptyClipboard();
        _offer = (fetched is null ? [] : clips, fetched);
        foreach (var clip in clips) SetClipboardData(IdOf(clip.Format), fetched is null ? HandleOf(clip) : 0);
        foreach (var mark in marks.Where(mark => clips.Count > 0 && !clips.Exists(clip => clip.Format == mark.Format)))
            SetClipboardData(IdOf(mark.Format), HandleOf(mark));
        return true;
    });

    private bool Render(Message message)
    {
        if (message.Msg != WM_RENDERFORMAT) return false;
        if (_offer.Clips.Find(clip => IdOf(clip.Format) == message.WParam) is not { } wanted) return true;
        SetClipboardData(IdOf(wanted.Format), HandleOf(wanted));
        _offer.Fetched?.Invoke(PidOf(GetOpenClipboardWindow()));
        return true;
    }

    private Task<T> Opened<T>(Func<T> work) => _thread.Value.Run(() =>
    {
        for (var deadline = Environment.TickCount64 + PatienceMs; !OpenClipboard(_thread.Value.Handle);)
        {
            if (Environment.TickCount64 > deadline) throw new Failure("unsupported_capability", "another program keeps the clipboard open");
            // Whoever has it open may be waiting for us to render, and a join lets sent messages through.
            Thread.CurrentThread.Join(2);
        }
        try
        {
            return work();
        }
        finally
        {
            CloseClipboard();
        }
    });

    private static int? PidOf(nint handle) => new Hwnd(handle) is { Exists: true } window ? window.Pid : null;

    private static string NameOf(uint format)
    {
        var name = stackalloc char[256];
        return format < FirstRegistered ? $"#{format}" : new(name, 0, GetClipboardFormatNameW(format, name, 256));
    }

    private static uint IdOf(string name) =>
        name is ['#', .. var number] && uint.TryParse(number, CultureInfo.InvariantCulture, out var id) ? id : RegisterClipboardFormatW(name);

    private static byte[]? BytesOf(uint format)
    {
        var data = GetClipboardData(format);
        if (data == 0) return null;
        if (format == CF_ENHMETAFILE)
        {
            var picture = new byte[GetEnhMetaFileBits(data, 0, null)];
            return GetEnhMetaFileBits(data, (uint)picture.Length, picture) > 0 ? picture : null;
        }
        var memory = GlobalLock(data);
        if (memory == 0) return null;
        var bytes = new ReadOnlySpan<byte>((void*)memory, checked((int)GlobalSize(data))).ToArray();
        GlobalUnlock(data);
        return bytes;
    }

    private static nint HandleOf(Clip clip)
    {
        if (IdOf(clip.Format) == CF_ENHMETAFILE) return SetEnhMetaFileBits((uint)clip.Bytes.Length, clip.Bytes);
        var data = GlobalAlloc(GMEM_MOVEABLE, (nuint)Math.Max(1, clip.Bytes.Length));
        clip.Bytes.CopyTo(new Span<byte>((void*)GlobalLock(data), clip.Bytes.Length));
        GlobalUnlock(data);
        return data;
    }
}
