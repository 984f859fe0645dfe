using System.ComponentModel;
using System.Runtime.InteropServices;
using System.Runtime.InteropServices.ComTypes;

namespace Halohand;

/// <summary>The Start menu's shortcuts and the Store's apps.</summary>
internal sealed class Programs : IPrograms
{
    private sealed record Shortcut(string Entry, string Target, string Arguments, string Directory)
    {
        public string Line => $"{CommandLine.Quote(Target)} {Arguments}".TrimEnd();
    }

    public IReadOnlyList<int> Ancestors(int pid) => Processes.Ancestors(pid);

    public Task<List<Data>> Installed() => Blocking.Run<List<Data>>(() =>
    [
        .. ShortcutFiles().Select(Read).OfType<Shortcut>().Select(each =>
            App(each.Entry, Path.GetFileNameWithoutExtension(each.Entry), each.Target, Processes.Words(each.Line), null)),
        .. StoreApps().Select(each => App(each.Id, each.Name, null, [], each.Id.Split('!')[0])),
    ]);

    public Task<Func<Task>> Prepare(string entry, string? file, IReadOnlyDictionary<string, string> env, bool background) => Blocking.Run<Func<Task>>(() =>
    {
        // An absolute path cannot be taken for an option.
        if (file is not null && !Path.IsPathFullyQualified(file)) throw new Failure("invalid_argument", "the file must be a full path, with its drive");
        if (ShortcutFiles().Contains(entry) && Read(entry) is { } shortcut)
        {
            var (line, block) = (file is null ? shortcut.Line : $"{shortcut.Line} {CommandLine.Quote(file)}", CommandLine.EnvironmentBlock(env));
            var directory = Directory.Exists(shortcut.Directory) ? shortcut.Directory : Environment.GetFolderPath(Environment.SpecialFolder.UserProfile);
            return () => Blocking.Run(() => Start(shortcut.Target, line, block, directory, background ? SW_SHOWNOACTIVATE : SW_SHOWNORMAL, CREATE_NEW_CONSOLE));
        }
        if (!StoreApps().Any(app => app.Id == entry)) throw new Failure("app_not_found", "no such app is installed");
        return () => Blocking.Run(() => Activate(entry, file));
    });

    /// <summary>Starts a program with none of our handles, and outside our job if that job allows it.</summary>
    public static unsafe int Start(string program, string line, string? environment, string? directory, int show, uint flags)
    {
        var startup = new STARTUPINFOW { Size = sizeof(STARTUPINFOW), Flags = STARTF_USESHOWWINDOW, ShowWindow = (ushort)show };
        PROCESS_INFORMATION started = default;
        bool Try(uint more) => CreateProcessW(
            program, [.. line, '\0'], 0, 0, false, flags | more | CREATE_UNICODE_ENVIRONMENT, environment, directory, startup, out started);
        if (!Try(CREATE_BREAKAWAY_FROM_JOB) && (Marshal.GetLastPInvokeError() != ERROR_ACCESS_DENIED || !Try(0)))
        {
            var error = new Win32Exception(Marshal.GetLastPInvokeError());
            throw new Failure(error.NativeErrorCode == ERROR_ELEVATION_REQUIRED ? "permission_denied" : "activation_failed", error.Message);
        }
        CloseHandle(started.Thread);
        CloseHandle(started.Process);
        return started.Pid;
    }

    private static int Activate(string id, string? file)
    {
        try
        {
            var apps = Create<IApplicationActivationManager>(CLSID_ApplicationActivationManager);
            if (file is null) return apps.ActivateApplication(id, null, AO_NOERRORUI);
            var item = Item(file) ?? throw new Failure("invalid_argument", "there is no such file");
            return apps.ActivateForFile(id, SHCreateShellItemArrayFromShellItem(item, typeof(IShellItemArray).GUID), "open");
        }
        catch (Exception error) when (error is COMException or ArgumentException or IOException or UnauthorizedAccessException)
        {
            throw new Failure("activation_failed", $"Windows did not start the app (0x{error.HResult:x8})");
        }
    }

    private static Data App(string entry, string name, string? executable, string[] argv, string? package) => new()
    {
        ["entry"] = entry,
        ["name"] = name,
        ["executable"] = executable,
        ["argv"] = argv,
        ["packageId"] = package,
        ["aliases"] = package is null ? [] : new[] { package.Split('_')[0] },
        ["categories"] = Array.Empty<string>(),
    };

    private static IEnumerable<string> ShortcutFiles() =>
        new[] { Environment.SpecialFolder.Programs, Environment.SpecialFolder.CommonPrograms }.Select(Environment.GetFolderPath).Where(Directory.Exists)
            .SelectMany(folder => Directory.EnumerateFiles(folder, "*.lnk", new EnumerationOptions { RecurseSubdirectories = true }));

    /// <summary>Null unless it starts a program. A batch file would hand a file's name to a shell, and an installer's stub is only an icon.</summary>
    private static unsafe Shortcut? Read(string path)
    {
        const int Capacity = 2048;
        var link = Create<IShellLinkW>(CLSID_ShellLink);
        var texts = stackalloc char[3 * Capacity];
        try
        {
            ((IPersistFile)link).Load(path, 0);
            link.GetPath(texts, Capacity, 0, 0);
            link.GetArguments(texts + Capacity, Capacity);
            link.GetWorkingDirectory(texts + (2 * Capacity), Capacity);
        }
        catch (Exception error) when (error is COMException or IOException or UnauthorizedAccessException)
        {
            Log.Note($"a shortcut of the Start menu cannot be read (0x{error.HResult:x8})");
            return null;
        }
        var target = new string(texts);
        var runs = target.EndsWith(".exe", StringComparison.OrdinalIgnoreCase) && !target.Contains(@"\Installer\{", StringComparison.OrdinalIgnoreCase);
        return runs ? new(path, target, new(texts + Capacity), Environment.ExpandEnvironmentVariables(new(texts + (2 * Capacity)))) : null;
    }

    private static IEnumerable<(string Id, string Name)> StoreApps()
    {
        if (Item("shell:AppsFolder") is not { } folder || folder.BindToHandler(0, BHID_EnumItems, typeof(IEnumShellItems).GUID, out var items) != 0 || items is null)
            yield break;
        while (items.Next(1, out var item, out _) == 0 && item is not null)
        {
            var id = item.GetDisplayName(SIGDN_PARENTRELATIVEPARSING);
            if (id.Contains('!') && !id.Contains('\\')) yield return (id, item.GetDisplayName(SIGDN_NORMALDISPLAY));
        }
    }

    private static IShellItem? Item(string name) => SHCreateItemFromParsingName(name, 0, typeof(IShellItem).GUID, out var item) == 0 ? item : null;
}
