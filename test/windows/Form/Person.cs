using System.Diagnostics;
using System.Runtime.InteropServices;
using System.Runtime.InteropServices.ComTypes;
using System.Text.Json.Nodes;

namespace Halohand;

/// <summary>Whoever sits at the desktop. It shares no code with the helper, so that it can judge it.</summary>
internal static class Person
{
    public static object? Run(JsonNode command)
    {
        int Int(string key) => (int?)command[key] ?? 0;
        string Text(string key) => (string)command[key]!;
        var window = (nint)Int("window");
        switch (Text("do"))
        {
            case "keys":
                var keys = command["keys"]!.AsArray().Select(key => (byte)key!).ToList();
                foreach (var key in keys.Where(_ => (bool?)command["down"] != false)) keybd_event(key, 0, 0, 0);
                foreach (var key in Enumerable.Reverse(keys).Where(_ => (bool?)command["down"] != true)) keybd_event(key, 0, 2, 0);
                break;
            case "move":
                var screen = SystemInformation.PrimaryMonitorSize;
                mouse_event(0x8001, ((Int("x") * 65536) + 32768) / screen.Width, ((Int("y") * 65536) + 32768) / screen.Height, 0, 0);
                break;
            case "click":
                mouse_event(0x2, 0, 0, 0, 0);
                mouse_event(0x4, 0, 0, 0, 0);
                break;
            case "activate":
                // Windows gives the foreground to whoever sent the last input.
                if (!SetForegroundWindow(window)) mouse_event(0, 0, 0, 0, 0);
                SetForegroundWindow(window);
                break;
            case "place": SetWindowPos(window, 0, Int("x"), Int("y"), 0, 0, 0x15); break;
            case "look": return new { focus = (long)GetForegroundWindow(), pointer = new { x = Cursor.Position.X, y = Cursor.Position.Y }, windows = Windows() };
            case "copy":
                var content = new DataObject();
                foreach (var (format, value) in command["formats"]!.AsObject())
                    content.SetData(format, false, format == DataFormats.UnicodeText ? (string)value! : new MemoryStream(System.Text.Encoding.UTF8.GetBytes((string)value!)));
                Clipboard.SetDataObject(content, copy: true, 50, 20);
                break;
            case "clipboard": return new { text = Clipboard.GetText(), formats = Clipboard.GetDataObject()?.GetFormats(false) };
            case "suspend" or "resume":
                using (var process = Process.GetProcessById(Int("pid")))
                    return new { status = Text("do") == "suspend" ? NtSuspendProcess(process.Handle) : NtResumeProcess(process.Handle) };
            case "install":
                var link = (IShellLinkW)Activator.CreateInstance(Type.GetTypeFromCLSID(new("00021401-0000-0000-c000-000000000046"))!)!;
                link.SetPath(Environment.ProcessPath!);
                link.SetArguments($"\"{typeof(Person).Assembly.Location}\" --title {Text("name")} --alone");
                ((IPersistFile)link).Save(Shortcut(Text("name")), true);
                break;
            case "uninstall": File.Delete(Shortcut(Text("name"))); break;
            case "end":
                using (var process = Process.GetProcessById(Int("pid"))) process.Kill();
                break;
            default: throw new ArgumentException($"There is no command {command["do"]}.");
        }
        return null;
    }

    private static string Shortcut(string name) =>
        Path.Join(Environment.GetFolderPath(Environment.SpecialFolder.Programs, Environment.SpecialFolderOption.Create), $"{name}.lnk");

    /// <summary>The visible ones, from front to back, each with its client area.</summary>
    private static List<object> Windows()
    {
        List<object> windows = [];
        EnumWindows((window, parameter) =>
        {
            var (title, origin) = (new char[256], Point.Empty);
            _ = GetWindowThreadProcessId(window, out var pid);
            if (IsWindowVisible(window) && ClientToScreen(window, ref origin) && GetClientRect(window, out var size))
            {
                var bounds = new { x = origin.X, y = origin.Y, width = size.Width, height = size.Height };
                windows.Add(new { id = (long)window, pid, title = new string(title, 0, InternalGetWindowText(window, title, title.Length)), bounds });
            }
            return true;
        }, 0);
        return windows;
    }

    private delegate bool EachWindow(nint window, nint parameter);

    [ComImport, Guid("000214f9-0000-0000-c000-000000000046"), InterfaceType(ComInterfaceType.InterfaceIsIUnknown)]
    private interface IShellLinkW
    {
        void _VtblGap1_8();
        void SetArguments([MarshalAs(UnmanagedType.LPWStr)] string arguments);
        void _VtblGap2_8();
        void SetPath([MarshalAs(UnmanagedType.LPWStr)] string path);
    }

    [DllImport("user32")] private static extern void keybd_event(byte key, byte scan, uint flags, nuint extra);
    [DllImport("user32")] private static extern void mouse_event(uint flags, int x, int y, int data, nuint extra);
    [DllImport("user32")] private static extern bool SetForegroundWindow(nint window);
    [DllImport("user32")] private static extern nint GetForegroundWindow();
    [DllImport("user32")] private static extern bool SetWindowPos(nint window, nint after, int x, int y, int width, int height, uint flags);
    [DllImport("user32")] private static extern bool EnumWindows(EachWindow each, nint parameter);
    [DllImport("user32")] private static extern bool IsWindowVisible(nint window);
    [DllImport("user32")] private static extern uint GetWindowThreadProcessId(nint window, out int pid);
    [DllImport("user32")] private static extern bool ClientToScreen(nint window, ref Point point);
    [DllImport("user32")] private static extern bool GetClientRect(nint window, out Rectangle fromOrigin);
    [DllImport("user32", CharSet = CharSet.Unicode)] private static extern int InternalGetWindowText(nint window, [Out] char[] text, int capacity);
    [DllImport("ntdll")] private static extern int NtSuspendProcess(nint process);
    [DllImport("ntdll")] private static extern int NtResumeProcess(nint process);
}
