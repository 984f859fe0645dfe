using System.Collections.Concurrent;
using System.Diagnostics;
using System.Globalization;
using Microsoft.Win32.SafeHandles;

namespace Halohand;

/// <summary>What Windows tells of a process, which can end at any moment.</summary>
internal static unsafe class Processes
{
    // Of a 64-bit process: PEB.ProcessParameters, and in those CurrentDirectory.DosPath and CommandLine.
    private const int ParametersOffset = 0x20, DirectoryOffset = 0x38, CommandLineOffset = 0x70;
    private const int LongestPath = 32768;

    public static readonly int OwnIntegrity = Integrity(Environment.ProcessId) ?? 0;

    private static readonly ConcurrentDictionary<(int Pid, string Start), Data> Described = [];

    public static string Start(int pid) => (Origin(pid)?.Start ?? 0).ToString(CultureInfo.InvariantCulture);

    public static List<int> Ancestors(int pid) => Ancestry.Of(pid, Origin);

    public static int? Integrity(int pid)
    {
        using var process = Open(pid);
        if (!OpenProcessToken(process, TOKEN_QUERY, out var token)) return null;
        using (token)
        {
            // A TOKEN_MANDATORY_LABEL starts with the pointer to a SID, whose one sub-authority is the level.
            var label = stackalloc nint[16];
            return GetTokenInformation(token, TokenIntegrityLevel, label, 16 * sizeof(nint), out _) ? *GetSidSubAuthority(label[0], 0) : null;
        }
    }

    public static List<Data> Describe(IEnumerable<int> pids, Func<int, IEnumerable<string>> classesOf)
    {
        var keys = pids.Select(pid => (Pid: pid, Start: Start(pid))).ToList();
        foreach (var gone in Described.Keys.Except(keys)) Described.TryRemove(gone, out _);
        return [.. keys.Select(key =>
        {
            var console = classesOf(key.Pid).Any(name => name is "ConsoleWindowClass" or "CASCADIA_HOSTING_WINDOW_CLASS");
            var process = new Data { ["pid"] = key.Pid, ["start"] = key.Start, ["categories"] = console ? new List<string> { "TerminalEmulator" } : [] };
            foreach (var (name, value) in Described.GetOrAdd(key, each => Program(each.Pid))) process[name] = value;
            return process;
        })];
    }

    public static string[] Words(string commandLine)
    {
        if (commandLine.Length == 0) return [];
        var words = CommandLineToArgvW(commandLine, out var count);
        var found = new string[count];
        for (var index = 0; index < count; index++) found[index] = new(words[index]);
        LocalFree(words);
        return found;
    }

    private static Data Program(int pid)
    {
        using var process = Open(pid);
        var buffer = new char[LongestPath];
        string? executable, package;
        fixed (char* text = buffer)
        {
            var length = buffer.Length;
            executable = QueryFullProcessImageNameW(process, 0, text, ref length) ? new(text, 0, length) : null;
            length = buffer.Length;
            package = !process.IsInvalid && GetPackageFamilyName(process, ref length, text) == 0 ? new(text) : null;
        }
        var (argv, directory) = Invocation(pid, process);
        var version = File.Exists(executable) ? FileVersionInfo.GetVersionInfo(executable) : null;
        var file = Path.GetFileNameWithoutExtension(executable) ?? NameOfProtected(pid);
        return new()
        {
            ["name"] = string.IsNullOrWhiteSpace(version?.FileDescription) ? file : version.FileDescription.Trim(),
            ["executable"] = executable,
            ["argv"] = argv,
            ["packageId"] = package,
            ["directory"] = directory,
            // A copy under another file name still says what it was built as.
            ["aliases"] = new[] { file, version?.OriginalFilename?.Replace(".mui", "", StringComparison.OrdinalIgnoreCase), package?.Split('_')[0] }
                .OfType<string>().Where(alias => alias != "").Distinct().ToList(),
        };
    }

    private static string NameOfProtected(int pid) => Process.GetProcesses().FirstOrDefault(each => each.Id == pid)?.ProcessName ?? "unknown";

    /// <summary>Another process's memory is read only where nothing else tells: for the folder that a script's path starts from.</summary>
    private static (string[] Argv, string? Directory) Invocation(int pid, SafeProcessHandle process)
    {
        string[]? argv = null;
        fixed (char* buffer = new char[LongestPath + 16])
        {
            if (NtQueryInformationProcess(process, ProcessCommandLineInformation, buffer, 2 * (LongestPath + 16), out _) == 0)
                argv = Words(new((char*)((UNICODE_STRING*)buffer)->Buffer, 0, ((UNICODE_STRING*)buffer)->Length / 2));
        }
        if (argv?.Skip(1).Any(word => word is not ['-' or '/', ..] && !Path.IsPathFullyQualified(word)) == false) return (argv, null);

        using var readable = Open(pid, PROCESS_VM_READ);
        nint parameters;
        if (Basics(readable) is not { } basics || !ReadProcessMemory(readable, basics.Peb + ParametersOffset, &parameters, sizeof(nint), null))
            return (argv ?? [], null);
        return (argv ?? Words(ReadText(readable, parameters + CommandLineOffset) ?? ""), ReadText(readable, parameters + DirectoryOffset));
    }

    private static string? ReadText(SafeProcessHandle process, nint address)
    {
        UNICODE_STRING remote;
        if (!ReadProcessMemory(process, address, &remote, sizeof(UNICODE_STRING), null)) return null;
        var text = new char[remote.Length / 2];
        fixed (char* into = text) return ReadProcessMemory(process, remote.Buffer, into, 2 * text.Length, null) ? new(text) : null;
    }

    private static (int Parent, long Start)? Origin(int pid)
    {
        using var process = Open(pid);
        return Basics(process) is { } basics && GetProcessTimes(process, out var start, out _, out _, out _) ? ((int)basics.ParentPid, start) : null;
    }

    private static PROCESS_BASIC_INFORMATION? Basics(SafeProcessHandle process)
    {
        PROCESS_BASIC_INFORMATION basics;
        return NtQueryInformationProcess(process, ProcessBasicInformation, &basics, sizeof(PROCESS_BASIC_INFORMATION), out _) == 0 ? basics : null;
    }

    private static SafeProcessHandle Open(int pid, uint more = 0) => OpenProcess(PROCESS_QUERY_LIMITED_INFORMATION | more, false, pid);
}
