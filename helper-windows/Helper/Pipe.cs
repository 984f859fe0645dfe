using System.IO.Pipes;
using System.Security.AccessControl;
using System.Security.Principal;
using System.Text;

namespace Halohand;

/// <summary>
/// Any user can make a pipe of any name, and Node cannot ask whose pipe it has opened. So the name is random, and is
/// kept in a file of the user's own. That file is also the lock, and Windows deletes it however the helper ends.
/// </summary>
internal static class Pipe
{
    private const int BufferBytes = 1 << 16, PatienceMs = 3000;

    /// <summary>Null if another helper has the lock, and is not just leaving.</summary>
    public static FileStream? Claim(string path)
    {
        for (var deadline = Environment.TickCount64 + PatienceMs; Environment.TickCount64 < deadline; Thread.Sleep(20))
        {
            try
            {
                return new(path, FileMode.Create, FileAccess.Write, FileShare.Read | FileShare.Delete, 0, FileOptions.DeleteOnClose);
            }
            catch (Exception error) when (error is UnauthorizedAccessException || (error is IOException && (error.HResult & 0xffff) == ERROR_SHARING_VIOLATION))
            {
                // A file that is being deleted denies access.
            }
        }
        return null;
    }

    public static async Task Serve(FileStream claim, Func<Stream, int, Task> accept)
    {
        var name = $"halohand-{Guid.NewGuid():N}";
        var security = new PipeSecurity();
        security.AddAccessRule(new(WindowsIdentity.GetCurrent().User!, PipeAccessRights.FullControl, AccessControlType.Allow));
        security.AddAccessRule(new(new SecurityIdentifier(WellKnownSidType.NetworkSid, null), PipeAccessRights.FullControl, AccessControlType.Deny));
        NamedPipeServerStream Listen(PipeOptions more) => NamedPipeServerStreamAcl.Create(
            name, PipeDirection.InOut, NamedPipeServerStream.MaxAllowedServerInstances, PipeTransmissionMode.Byte,
            PipeOptions.Asynchronous | more, BufferBytes, BufferBytes, security);

        var next = Listen(PipeOptions.FirstPipeInstance);
        claim.Write(Encoding.ASCII.GetBytes($@"\\.\pipe\{name}" + "\n"));
        while (true)
        {
            var pipe = next;
            var connected = await Connected(pipe);
            next = Listen(PipeOptions.None);
            // A helper that was started as administrator must not lend those rights to a client that lacks them.
            if (connected && GetNamedPipeClientProcessId(pipe.SafePipeHandle, out var pid) && Processes.Integrity(pid) >= Processes.OwnIntegrity)
            {
                Attend(accept(pipe, pid));
                continue;
            }
            Log.Note("refused a client that has gone, or has fewer rights than the helper");
            await pipe.DisposeAsync();
        }
    }

    private static async void Attend(Task serving) => await serving;

    private static async Task<bool> Connected(NamedPipeServerStream pipe)
    {
        try
        {
            await pipe.WaitForConnectionAsync();
            return true;
        }
        catch (IOException)
        {
            // The client closed its end first.
            return false;
        }
    }
}
