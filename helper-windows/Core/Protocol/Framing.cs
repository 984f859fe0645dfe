using System.Buffers;
using System.Buffers.Binary;
using System.Collections;
using MessagePack;

namespace Halohand;

public sealed class BrokenFrame(string message) : Exception(message);

/// <summary>A frame is a 4-byte big-endian length and one msgpack map.</summary>
public static class Framing
{
    public const int MaxFrameBytes = 32 * 1024 * 1024;
    private const int MaxDepth = 16;

    /// <summary>Null once the stream has ended between two frames.</summary>
    public static async Task<Data?> Read(Stream stream, CancellationToken token = default)
    {
        var header = new byte[4];
        var got = await Fill(stream, header, token);
        if (got == 0) return null;
        var length = BinaryPrimitives.ReadUInt32BigEndian(header);
        if (got < 4 || length > MaxFrameBytes) throw new BrokenFrame("a frame is cut short or too long");
        var body = new byte[length];
        if (await Fill(stream, body, token) < length) throw new BrokenFrame("a frame is cut short");
        return Decode(body);
    }

    public static Data Decode(ReadOnlyMemory<byte> body)
    {
        try
        {
            var reader = new MessagePackReader(body);
            return ReadValue(ref reader, 0) is Data map && reader.End ? map : throw new BrokenFrame("a frame is not one map");
        }
        catch (Exception error) when (error is MessagePackSerializationException or EndOfStreamException or OverflowException or ArgumentOutOfRangeException)
        {
            throw new BrokenFrame("a frame is not msgpack");
        }
    }

    public static byte[] Encode(Data message)
    {
        var body = new ArrayBufferWriter<byte>();
        var writer = new MessagePackWriter(body);
        Write(ref writer, message);
        writer.Flush();
        if (body.WrittenCount > MaxFrameBytes) throw new Failure("protocol_error", "the answer is too long for a frame");
        var frame = new byte[4 + body.WrittenCount];
        BinaryPrimitives.WriteInt32BigEndian(frame, body.WrittenCount);
        body.WrittenSpan.CopyTo(frame.AsSpan(4));
        return frame;
    }

    // Unlike ReadAtLeastAsync, this never leaves the caller's loop.
    private static async Task<int> Fill(Stream stream, Memory<byte> buffer, CancellationToken token)
    {
        var filled = 0;
        while (filled < buffer.Length && await stream.ReadAsync(buffer[filled..], token) is > 0 and var got) filled += got;
        return filled;
    }

    private static object? ReadValue(ref MessagePackReader reader, int depth)
    {
        if (depth > MaxDepth) throw new BrokenFrame("a frame is nested too deeply");
        switch (reader.NextMessagePackType)
        {
            case MessagePackType.Nil: reader.ReadNil(); return null;
            case MessagePackType.Boolean: return reader.ReadBoolean();
            case MessagePackType.Integer: return reader.ReadInt64();
            case MessagePackType.Float: return reader.ReadDouble();
            case MessagePackType.String: return reader.ReadString();
            case MessagePackType.Binary: return reader.ReadBytes()?.ToArray();
            case MessagePackType.Array:
                List<object?> list = [];
                for (var left = reader.ReadArrayHeader(); left > 0; left--) list.Add(ReadValue(ref reader, depth + 1));
                return list;
            case MessagePackType.Map:
                Data map = [];
                for (var left = reader.ReadMapHeader(); left > 0; left--)
                    map[reader.ReadString() ?? throw new BrokenFrame("a key is nil")] = ReadValue(ref reader, depth + 1);
                return map;
            default: throw new BrokenFrame("a frame holds an extension");
        }
    }

    private static void Write(ref MessagePackWriter writer, object? value)
    {
        switch (value)
        {
            case bool flag: writer.Write(flag); break;
            case int whole: writer.Write(whole); break;
            case long whole: writer.Write(whole); break;
            case double number: writer.Write(number); break;
            case string text: writer.Write(text); break;
            case Enum member: writer.Write(Data.Word(member)); break;
            case byte[] bytes: writer.Write(bytes); break;
            case Data map:
                writer.WriteMapHeader(map.Values.Count(each => each is not null));
                foreach (var (key, each) in map.Where(pair => pair.Value is not null))
                {
                    writer.Write(key);
                    Write(ref writer, each);
                }
                break;
            case IEnumerable items:
                var list = items.Cast<object?>().ToList();
                writer.WriteArrayHeader(list.Count);
                foreach (var item in list) Write(ref writer, item);
                break;
            default: throw new ArgumentException($"The protocol has no {value?.GetType().Name ?? "nil"}.", nameof(value));
        }
    }
}
