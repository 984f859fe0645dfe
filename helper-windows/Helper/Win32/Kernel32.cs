using System.Runtime.InteropServices;
using Microsoft.Win32.SafeHandles;

namespace Halohand;

internal static unsafe partial class Win32
{
    public const uint PROCESS_VM_READ = 0x10, PROCESS_QUERY_LIMITED_INFORMATION = 0x1000, TOKEN_QUERY = 0x8;
    public const int TokenIntegrityLevel = 25, ProcessBasicInformation = 0, ProcessCommandLineInformation = 60;
    public const int ERROR_ACCESS_DENIED = 5, ERROR_SHARING_VIOLATION = 32, ERROR_ELEVATION_REQUIRED = 740;
    public const uint DETACHED_PROCESS = 0x8, CREATE_NEW_CONSOLE = 0x10, CREATE_UNICODE_ENVIRONMENT = 0x400,
        CREATE_BREAKAWAY_FROM_JOB = 0x01000000, STARTF_USESHOWWINDOW = 0x1;

    public record struct UNICODE_STRING(ushort Length, ushort MaximumLength, nint Buffer);

    public record struct PROCESS_BASIC_INFORMATION(int ExitStatus, nint Peb, nuint AffinityMask, int BasePriority, nint Pid, nint ParentPid);

    public record struct STARTUPINFOW(
        int Size, nint Reserved, nint Desktop, nint Title, int X, int Y, int Width, int Height, int Columns, int Rows, int FillAttribute,
        uint Flags, ushort ShowWindow, ushort Reserved2Size, nint Reserved2, nint StdInput, nint StdOutput, nint StdError);

    public record struct PROCESS_INFORMATION(nint Process, nint Thread, int Pid, int ThreadId);

    [DllImport("kernel32")] public static extern SafeProcessHandle OpenProcess(uint access, bool inherit, int pid);
    [DllImport("kernel32")] public static extern bool CloseHandle(nint handle);
    [DllImport("kernel32")] public static extern nint GetModuleHandleW(char* name);
    [DllImport("kernel32")] public static extern bool GetProcessTimes(SafeProcessHandle process, out long created, out long ended, out long kernel, out long user);
    [DllImport("kernel32")] public static extern bool QueryFullProcessImageNameW(SafeProcessHandle process, uint flags, char* path, ref int length);
    [DllImport("kernel32")] public static extern int GetPackageFamilyName(SafeProcessHandle process, ref int length, char* name);
    [DllImport("kernel32")] public static extern bool ReadProcessMemory(SafeProcessHandle process, nint address, void* buffer, nint size, nint* read);
    [DllImport("kernel32")] public static extern bool GetNamedPipeClientProcessId(SafePipeHandle pipe, out int pid);
    [DllImport("kernel32")] public static extern nint LocalFree(void* memory);

    [DllImport("kernel32", CharSet = CharSet.Unicode, SetLastError = true)]
    public static extern bool CreateProcessW(
        string application, char[] commandLine, nint processAttributes, nint threadAttributes, bool inheritHandles, uint flags,
        string? environment, string? directory, in STARTUPINFOW startup, out PROCESS_INFORMATION started);

    [DllImport("ntdll")] public static extern int NtQueryInformationProcess(SafeProcessHandle process, int kind, void* buffer, int size, out int needed);
    [DllImport("advapi32")] public static extern bool OpenProcessToken(SafeProcessHandle process, uint access, out SafeAccessTokenHandle token);
    [DllImport("advapi32")] public static extern bool GetTokenInformation(SafeAccessTokenHandle token, int kind, void* buffer, int size, out int needed);
    [DllImport("advapi32")] public static extern int* GetSidSubAuthority(nint sid, uint index);
    [DllImport("shell32", CharSet = CharSet.Unicode)] public static extern char** CommandLineToArgvW(string commandLine, out int count);
}
