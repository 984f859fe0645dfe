namespace Halohand;

public static class Ancestry
{
    /// <summary>
    /// Nearest first. Windows keeps a parent's id after it has ended and gives the id out again, so a parent that
    /// started after its child is another process.
    /// </summary>
    public static List<int> Of(int pid, Func<int, (int Parent, long Start)?> lookUp)
    {
        List<int> found = [];
        for (var child = lookUp(pid); child is var (id, start) && id != pid && !found.Contains(id);)
        {
            child = lookUp(id);
            if (child is null || child.Value.Start > start) break;
            found.Add(id);
        }
        return found;
    }
}
