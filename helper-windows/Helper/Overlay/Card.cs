using System.Windows.Forms.Automation;

namespace Halohand;

/// <summary>One question to the person. It never takes the keyboard, so nothing that they are typing can answer it.</summary>
internal sealed class Card : Form
{
    private const int CardWidth = 420, Inset = 16, ButtonHeight = 36;

    private readonly TaskCompletionSource<int> _answer = new(TaskCreationOptions.RunContinuationsAsynchronously);
    private readonly Clock _clock;
    private readonly int _refusal;
    private readonly float _scale;
    private double _stillSince = double.PositiveInfinity;

    public Card(CardText text, Clock clock, double armMs, Rectangle monitor)
    {
        (_clock, _refusal) = (clock, text.Buttons.Count - 1);
        (Text, FormBorderStyle, StartPosition, AutoScaleMode) = ("halohand", FormBorderStyle.None, FormStartPosition.Manual, AutoScaleMode.None);
        (Location, BackColor, AccessibleRole) = (monitor.Location, SystemColors.Window, AccessibleRole.Alert);
        AccessibleDescription = $"{text.Heading}. {text.Identity}. {text.Body}";
        // Made on its monitor, the window has that monitor's scale.
        _scale = Math.Max(96, GetDpiForWindow(Handle)) / 96f;
        _ = DwmSetWindowAttribute(Handle, DWMWA_WINDOW_CORNER_PREFERENCE, DWMWCP_ROUND, sizeof(int));

        var plain = SystemInformation.HighContrast;
        var top = AddText("halohand", 12, FontStyle.Bold, plain ? SystemColors.WindowText : Figures.Violet, Scaled(Inset));
        top = AddText(text.Heading, 17, FontStyle.Bold, SystemColors.WindowText, top);
        top = AddText(text.Identity, 12, FontStyle.Regular, plain ? SystemColors.WindowText : Color.DimGray, top);
        top = AddText(text.Body, 14, FontStyle.Regular, SystemColors.WindowText, top) + Scaled(8);
        var cell = (Scaled(CardWidth - (2 * Inset)) + Scaled(8)) / text.Buttons.Count;
        foreach (var (index, name) in text.Buttons.Index())
        {
            var button = new Choice { Text = name, Font = FontOf(14, FontStyle.Regular), UseMnemonic = false, FlatStyle = FlatStyle.Flat };
            button.SetBounds(Scaled(Inset) + (cell * (_refusal - index)), top, cell - Scaled(8), Scaled(ButtonHeight));
            button.FlatAppearance.BorderColor = index == 0 ? Figures.Blue : SystemColors.ControlDark;
            if (index == 0 && !plain) (button.BackColor, button.ForeColor) = (Figures.Blue, Color.White);
            // What counts is when the button went down, which may have been meant for whatever was there before.
            var pressedAt = double.PositiveInfinity;
            button.MouseDown += (_, _) => pressedAt = clock.Now;
            button.Click += (_, _) =>
            {
                if (Math.Min(pressedAt, clock.Now) - _stillSince >= armMs) _answer.TrySetResult(index);
                pressedAt = double.PositiveInfinity;
            };
            Controls.Add(button);
        }
        ClientSize = new(Scaled(CardWidth), top + Scaled(ButtonHeight + Inset));
    }

    public Task<int> Answer => _answer.Task;

    protected override bool ShowWithoutActivation => true;

    protected override CreateParams CreateParams
    {
        get
        {
            var parameters = base.CreateParams;
            // The taskbar's button is how someone with a screen reader finds it again.
            parameters.ExStyle |= (int)(WS_EX_NOACTIVATE | WS_EX_TOPMOST | WS_EX_APPWINDOW);
            return parameters;
        }
    }

    protected override void OnShown(EventArgs e)
    {
        base.OnShown(e);
        _stillSince = _clock.Now;
        AccessibilityNotifyClients(AccessibleEvents.SystemAlert, -1);
        AccessibilityObject.RaiseAutomationNotification(AutomationNotificationKind.Other, AutomationNotificationProcessing.ImportantAll, AccessibleDescription ?? "");
    }

    protected override void OnMove(EventArgs e)
    {
        base.OnMove(e);
        if (Visible) _stillSince = _clock.Now;
    }

    protected override void OnFormClosed(FormClosedEventArgs e)
    {
        base.OnFormClosed(e);
        _answer.TrySetResult(_refusal);
    }

    protected override void OnPaint(PaintEventArgs e)
    {
        base.OnPaint(e);
        ControlPaint.DrawBorder(e.Graphics, ClientRectangle, Figures.Violet, ButtonBorderStyle.Solid);
    }

    protected override void WndProc(ref Message m)
    {
        if (m.Msg == WM_MOUSEACTIVATE) m.Result = MA_NOACTIVATE;
        else base.WndProc(ref m);
    }

    private int AddText(string text, int size, FontStyle style, Color colour, int top)
    {
        var (font, width) = (FontOf(size, style), Scaled(CardWidth - (2 * Inset)));
        var label = new Label { Text = text, Font = font, ForeColor = colour, UseMnemonic = false, UseCompatibleTextRendering = false };
        // With this flag a path that has no spaces is measured as the label breaks it.
        var needed = TextRenderer.MeasureText(text, font, new(width, 0), TextFormatFlags.WordBreak | TextFormatFlags.TextBoxControl | TextFormatFlags.NoPrefix);
        label.SetBounds(Scaled(Inset), top, width, needed.Height);
        Controls.Add(label);
        return label.Bottom + Scaled(6);
    }

    private Font FontOf(int size, FontStyle style) => new(SystemFonts.MessageBoxFont!.FontFamily, Scaled(size), style, GraphicsUnit.Pixel);

    private int Scaled(int size) => (int)Math.Round(size * _scale);

    /// <summary>A button that a click does not focus, which would activate the card.</summary>
    private sealed class Choice : Button
    {
        public Choice() => SetStyle(ControlStyles.Selectable, false);
    }
}
