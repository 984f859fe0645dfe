namespace Halohand;

/// <summary>The cards that are up, stacked at the top right of the monitor that the person works on.</summary>
internal sealed class Cards(Clock clock) : ICards
{
    private const int Gap = 16;

    private readonly List<Card> _stack = [];
    private Rectangle _area;

    public async Task<int> Ask(CardText text, double armMs, CancellationToken ended)
    {
        if (_stack.Count == 0) _area = Screen.FromHandle(GetForegroundWindow()).WorkingArea;
        using var card = new Card(text, clock, armMs, _area);
        _stack.Add(card);
        try
        {
            Arrange();
            card.Show();
            return await card.Answer.WaitAsync(ended);
        }
        finally
        {
            _stack.Remove(card);
            Arrange();
        }
    }

    private void Arrange()
    {
        var (right, top) = (_area.Right - Gap, _area.Top + Gap);
        foreach (var card in _stack)
        {
            if (top > _area.Top + Gap && top + card.Height > _area.Bottom) (right, top) = (right - card.Width - Gap, _area.Top + Gap);
            card.Location = new(Math.Max(_area.Left, right - card.Width), top);
            top += card.Height + Gap;
        }
    }
}
