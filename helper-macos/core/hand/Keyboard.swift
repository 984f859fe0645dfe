/// The agent's keys. Each is posted to the app's process, down and up together and with its modifiers as flags, so
/// none can reach another app, mix with what the person holds, or stay down.
struct Keyboard {
  let parts: Parts
  let processes: Processes
  let attention: Attention
  let action: Action

  func press(_ chord: Chord) throws {
    let layout = parts.input.layout()
    if chord.key.count == 1 && chord.modifiers.isSubset(of: [.shift]) { try refuseComposing(layout) }
    try send([layout.key(for: chord)], chooses: chord.key == "Enter" || chord.key == "Space")
  }

  func type(_ text: String) throws {
    let layout = parts.input.layout()
    try refuseComposing(layout)
    try send(text.unicodeScalars.map(layout.key(typing:)), chooses: true)
  }

  private func refuseComposing(_ layout: Layout) throws {
    if layout.isComposing { throw Failure(.unsupported, "an input method is active, and would compose with the keys") }
  }

  private func send(_ keys: [KeyEvent], chooses: Bool) throws {
    try attention.attend(action)
    let app = parts.accessibility.application(action.window.pid)
    // Arrow keys lead from an open menu to the Apple menu.
    if chooses, let apple = try app.value("AXMenuBar")?.node?.items("AXChildren", from: 0, count: 1).first,
      try apple.value("AXSelected")?.flag == true
    {
      throw Failure(.appBlocked, "the Apple menu is open")
    }
    let focused = try app.value("AXFocusedUIElement")?.node.flatMap { processes.program($0.pid) }
    let pid = focused.flatMap { $0.isFilePanel ? $0.pid : nil } ?? action.window.pid
    for key in keys {
      // The answer also paces the keys, which a full queue would drop.
      try attention.requireFocus(action)
      try action.sending()
      try parts.input.press(key, in: pid)
    }
  }
}
