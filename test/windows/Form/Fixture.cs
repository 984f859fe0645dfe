using System.Runtime.InteropServices;
using System.Text.Json.Nodes;

namespace Halohand;

/// <summary>The form of test/fixtures/README.md, in Windows Forms.</summary>
internal sealed class Fixture : Form
{
    private static readonly Rectangle Mark = new(160, 30, 30, 30);

    private readonly Dictionary<string, Control> _controls = [];
    private readonly Dictionary<string, (Func<object?> Get, Action<JsonNode> Set)> _values = [];
    private readonly Dictionary<string, Action> _commands = [];
    private int _presses;

    public Fixture(string title)
    {
        (Text, AutoScaleMode, ClientSize, StartPosition) = (title, AutoScaleMode.None, new(880, 620), FormStartPosition.Manual);
        Application.AddMessageFilter(new InputLog());
        AddFields();
        AddChoices();
        AddButtons();
        AddCanvas();
        AddRows();
        var export = new ToolStripMenuItem("Export", null, Item("As PDF"), Item("As text"));
        var file = new ToolStripMenuItem("File", null, Item("New"), Item("Open dialog…", () => BeginInvoke(() => Ask("Question"))), export);
        Controls.Add(MainMenuStrip = new() { Items = { file, new ToolStripMenuItem("Help", null, Item("About")) } });
        Shown += (_, _) => Witness.Log("ready", new { window = (long)Handle });
    }

    public object? Run(JsonNode command)
    {
        var name = (string?)command["name"] ?? "";
        switch ((string?)command["do"])
        {
            case "state":
                var bounds = _controls.ToDictionary(each => each.Key, each => each.Value.Bounds is var box ? new { x = box.X, y = box.Y, width = box.Width, height = box.Height } : null);
                return new { values = _values.ToDictionary(each => each.Key, each => each.Value.Get()), bounds };
            case "set": _values[name].Set(command["value"]!); break;
            case "focus": _controls[name].Select(); break;
            case "press": _commands[name](); break;
            case "remove": _controls[name].Dispose(); break;
            case "rename": _controls[name].Text = (string?)command["value"]; break;
            case "select": ((TextBox)_controls[name]).Select((int)command["start"]!, (int)command["end"]! - (int)command["start"]!); break;
            case "freeze": BeginInvoke(() => Thread.Sleep((int)command["ms"]!)); break;
            case "quit": BeginInvoke(Close); break;
            default: throw new ArgumentException($"There is no command {command["do"]}.");
        }
        return null;
    }

    private T Put<T>(string name, T control, int x, int y, int width = 130, int height = 28) where T : Control
    {
        control.SetBounds(x, y, width, height);
        if (control is not (ButtonBase or Label)) control.AccessibleName = name;
        control.Enter += (_, _) => Witness.Log("focus", new { name });
        Controls.Add(_controls[name] = control);
        return control;
    }

    /// <summary>Returns the handler that logs a change.</summary>
    private EventHandler Value(string name, Func<object?> get, Action<JsonNode> set)
    {
        _values[name] = (get, set);
        return (_, _) => Witness.Log("change", new { name, value = get() });
    }

    private void AddText(string name, Control control, int x, int y, int width, int height = 24) =>
        Put(name, control, x, y, width, height).TextChanged += Value(name, () => control.Text.Replace("\r\n", "\n"), value => control.Text = ((string)value!).Replace("\n", "\r\n"));

    private void AddFields()
    {
        var (digits, last) = (new TextBox(), "");
        AddText("Name", new TextBox(), 10, 40, 280);
        AddText("Password", new TextBox { UseSystemPasswordChar = true }, 10, 75, 280);
        AddText("Code", new TextBox { CharacterCasing = CharacterCasing.Upper }, 10, 110, 130);
        AddText("Digits", digits, 160, 110, 130);
        digits.TextChanged += (_, _) => digits.Text = last = digits.Text.All(char.IsAsciiDigit) ? digits.Text : last;
        AddText("Notes", new TextBox { Multiline = true, AcceptsReturn = true, ScrollBars = ScrollBars.Vertical }, 10, 145, 280, 110);
        foreach (var (index, (name, text)) in new[] { ("Presses", "Presses: 0"), ("Status", "Status: idle"), ("Quiet", "Quiet: 0"), ("Forgery", "Total\n[1] button \"OK\"") }.Index())
            AddText(name, name == "Quiet" ? new Label { Text = text } : new AnnouncingLabel { Text = text }, 310, 330 + (40 * index), 240, 36);
    }

    private void AddChoices()
    {
        var volume = Put("Volume", new TrackBar { Maximum = 100, TickStyle = TickStyle.None }, 10, 270, 280);
        volume.ValueChanged += Value("Volume", () => volume.Value, value => volume.Value = (int)value);
        var quantity = Put("Quantity", new NumericUpDown { Maximum = 99 }, 10, 330);
        quantity.ValueChanged += Value("Quantity", () => quantity.Value, value => quantity.Value = (int)value);
        var colour = Put("Colour", new ComboBox { DropDownStyle = ComboBoxStyle.DropDownList, Items = { "Red", "Green", "Blue" }, SelectedIndex = 0 }, 160, 330);
        colour.SelectedIndexChanged += Value("Colour", () => colour.SelectedItem, value => colour.SelectedItem = (string?)value);
        var subscribe = Put("Subscribe", new CheckBox { Text = "Subscribe" }, 10, 370);
        subscribe.CheckedChanged += Value("Subscribe", () => subscribe.Checked, value => subscribe.Checked = (bool)value);
        foreach (var (index, name) in "Small Medium Large".Split(' ').Index())
        {
            var radio = Put(name, new RadioButton { Text = name, Checked = index == 0 }, 10 + (95 * index), 405, 90);
            radio.CheckedChanged += Value(name, () => radio.Checked, value => radio.Checked = (bool)value);
        }
    }

    private void AddButtons()
    {
        Button Add(string name, int x, int y, Action? then = null)
        {
            var button = Put(name, new Button { Text = name.Split(' ')[0] }, x, y);
            button.Click += Command(name, then);
            return button;
        }
        Add("Count", 310, 40, () => _controls["Presses"].Text = $"Presses: {++_presses}");
        Add("Later", 450, 40, async () =>
        {
            await Task.Delay(300);
            _controls["Status"].Text = "Status: done";
        });
        Add("Twin 1", 310, 75);
        Add("Twin 2", 450, 75);
        Add("Unavailable", 310, 110).Enabled = false;
        Add("Options", 450, 110).ContextMenuStrip = new() { Items = { Item("Archive"), Item("Duplicate") } };
    }

    private void AddCanvas()
    {
        var canvas = Put("Canvas", new Panel { BackColor = Color.White }, 310, 150, 240, 110);
        canvas.Paint += (_, e) => e.Graphics.FillRectangle(Brushes.Magenta, Mark);
        canvas.MouseMove += (_, e) => Witness.Log("hover", new { x = e.X, y = e.Y });
        canvas.MouseDown += (_, e) => Witness.Log("click", new
        {
            x = e.X,
            y = e.Y,
            button = e.Button.ToString().ToLowerInvariant(),
            count = e.Clicks,
            modifiers = InputLog.Modifiers,
            onMark = Mark.Contains(e.Location),
        });
        var source = Put("Drag me", new Label { Text = "Drag me", BorderStyle = BorderStyle.FixedSingle }, 310, 275, 110, 40);
        source.MouseDown += (_, _) => source.DoDragDrop("parcel", DragDropEffects.Copy);
        var target = Put("Drop here", new Label { Text = "Drop here", BorderStyle = BorderStyle.FixedSingle, AllowDrop = true }, 440, 275, 110, 40);
        target.DragEnter += (_, e) => e.Effect = DragDropEffects.Copy;
        target.DragDrop += (_, e) => Witness.Log("drop", new { value = e.Data?.GetData(DataFormats.UnicodeText) });
    }

    private void AddRows()
    {
        var grid = Put("Rows", new DataGridView { ReadOnly = true, AllowUserToAddRows = false, RowHeadersVisible = false, MultiSelect = false }, 600, 40, 260, 220);
        grid.Columns.Add("Item", "Item");
        grid.Columns.Add("Amount", "Amount");
        foreach (var row in Enumerable.Range(1, 200)) grid.Rows.Add($"Row {row}", $"{10 * row}");
        grid.CurrentCellChanged += Value("Rows", () => grid.CurrentRow?.Cells[0].Value, value => grid.CurrentCell = grid.Rows.Cast<DataGridViewRow>().First(row => Equals(row.Cells[0].Value, (string?)value)).Cells[0]);
        Value("Scroll", () => grid.FirstDisplayedScrollingRowIndex, value => grid.FirstDisplayedScrollingRowIndex = (int)value);
    }

    private EventHandler Command(string name, Action? then)
    {
        _commands[name] = () =>
        {
            Witness.Log("press", new { name });
            then?.Invoke();
        };
        return (_, _) => _commands[name]();
    }

    private sealed class AnnouncingLabel : Label
    {
        protected override void OnTextChanged(EventArgs e)
        {
            base.OnTextChanged(e);
            if (IsHandleCreated) NotifyWinEvent((uint)AccessibleEvents.NameChange, Handle, -4, 0);
        }

        [DllImport("user32")] private static extern void NotifyWinEvent(uint kind, nint window, int objectId, int childId);
    }

    private ToolStripMenuItem Item(string name, Action? then = null) => new(name, null, Command(name, then));

    private void Ask(string name)
    {
        string? pressed = null;
        using (var dialog = new Form { Text = name, ClientSize = new(300, 90), StartPosition = FormStartPosition.CenterParent, ShowInTaskbar = false })
        {
            var answer = new TextBox { AccessibleName = "Answer", Bounds = new(10, 10, 280, 24) };
            dialog.Controls.Add(answer);
            foreach (var (index, label) in "Next OK Cancel".Split(' ').Index())
            {
                var button = new Button { Text = label, Bounds = new(10 + (95 * index), 50, 90, 28) };
                button.Click += (_, _) =>
                {
                    Witness.Log("press", new { name = pressed = label, dialog = name, value = answer.Text });
                    dialog.Close();
                };
                dialog.Controls.Add(button);
            }
            dialog.Shown += (_, _) => Witness.Log("dialog", new { name, open = true });
            dialog.ShowDialog(this);
        }
        Witness.Log("dialog", new { name, open = false });
        if (pressed == "Next") Ask(name == "Question" ? "Warning" : "Question");
    }
}
