import Foundation

/// The agent's keyboard, pointer and clipboard. There is one, and an action that was stopped puts things back before
/// the next one begins.
final class Hand {
  let attention: Attention
  let clipboard: Clipboard
  private let parts: Parts
  private let windows: Windows
  private let processes: Processes
  private let reading: Reading
  private let arranger: Arranger
  private let leftovers: Leftovers
  private let turn = NSLock()

  init(_ parts: Parts, windows: Windows, processes: Processes, reading: Reading, leftovers: Leftovers) {
    self.parts = parts
    self.windows = windows
    self.processes = processes
    self.reading = reading
    self.leftovers = leftovers
    arranger = Arranger(parts, windows: windows)
    attention = Attention(parts, arranger: arranger)
    clipboard = Clipboard(parts)
    leftovers.release()
  }

  func takingTurn(_ request: Request, _ work: () throws -> Void) throws {
    try request.wait(ms: .infinity, every: 2) { turn.try() }
    defer { turn.unlock() }
    try work()
  }

  func rest() {
    turn.lock()
    defer { turn.unlock() }
    attention.rest()
  }

  func perform(_ step: Step, in action: Action) throws {
    let keyboard = Keyboard(parts: parts, processes: processes, attention: attention, action: action)
    let pointer = Pointer(
      parts: parts, windows: windows, attention: attention, reading: reading, leftovers: leftovers, action: action)
    switch step {
    case .attend:
      try attention.attend(action)
    case .move(let spot):
      try pointer.move(to: spot)
    case .click(let spot, let button, let count, let modifiers):
      try pointer.click(at: spot, button, count: count, modifiers)
    case .drag(let from, let to, let window):
      try pointer.drag(from: from, to: to, in: window)
    case .wheel(let spot, let dx, let dy, let modifiers):
      try pointer.wheel(at: spot, dx: dx, dy: dy, modifiers)
    case .key(let chord):
      try keyboard.press(chord)
    case .type(let text):
      try keyboard.type(text)
    case .paste(let text, let chord):
      try attention.attend(action)
      try clipboard.paste(text, in: action) { try keyboard.press(chord) }
    case .window(.focus, _):
      try attention.raise(action)
    case .window(let change, let bounds):
      try arranger.perform(change, bounds: bounds, in: action)
    case .edit(let handle, let edit):
      let editing = Editing(
        part: try reading.scene(action.window, action.request).find(handle), action: action,
        attend: { try self.attention.attend(action) }, hasPersonsFocus: parts.desktop.frontmost() == action.window.pid)
      try editing.perform(edit)
    }
  }
}
