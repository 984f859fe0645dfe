/// Points the agent's input at a window. Keys that are posted to an app go to its focused window, and an app that
/// believes itself in the background has none.
final class Attention {
  private let parts: Parts
  private let arranger: Arranger
  /// The app that was told that it is active.
  private let told = Guarded<(pid: Int, window: Int)?>(nil)

  init(_ parts: Parts, arranger: Arranger) {
    self.parts = parts
    self.arranger = arranger
  }

  func attend(_ action: Action) throws {
    if action.isForeground { return try action.preparing { try raise(action) } }
    let window = action.window
    if window.isElsewhere { throw Failure.elsewhere }
    guard window.surface.isOnScreen else { throw Failure(.windowNotFocused, "the window is minimized") }
    if parts.desktop.frontmost() == window.pid {
      if try isFocused(window) { return }
      throw Failure(.windowNotFocused, "the person's focus is in another window of this app")
    }
    let app = parts.accessibility.application(window.pid)
    let believes = { try app.value("AXFrontmost")?.flag ?? (self.told.value?.pid == window.pid) }
    if try believes() && isFocused(window) { return }
    if told.value?.pid != window.pid { rest() }
    try action.check()
    try tolerating(.valueNotSettable) { try window.account?.node.set("AXMain", to: .flag(true)) }
    told.value = (window.pid, window.id)
    parts.input.tell(window.pid, isActive: true, window: window.id)
    try action.request.wait(ms: 250, every: 5) { try believes() && isFocused(window) }
    try requireFocus(action)
  }

  func raise(_ action: Action) throws {
    // An app that believes itself active would not ask to become so.
    rest()
    try arranger.raise(action)
  }

  /// Comes before each key.
  func requireFocus(_ action: Action) throws {
    let window = action.window
    guard try isFocused(window), !action.isForeground || parts.desktop.frontmost() == window.pid else {
      throw Failure(.windowNotFocused, "the app's keys would go to another window")
    }
  }

  /// Lets the app know again that it is in the background, unless the person has gone there.
  func rest() {
    let before: (pid: Int, window: Int)? = told.with { told in
      defer { told = nil }
      return told
    }
    if let before, parts.desktop.frontmost() != before.pid {
      parts.input.tell(before.pid, isActive: false, window: before.window)
    }
  }

  private func isFocused(_ window: Window) throws -> Bool {
    guard let own = window.account?.node else {
      // With no accessibility, an app's front window is taken to be its focused one.
      return parts.desktop.surfaces(onScreenOnly: true).first { $0.pid == window.pid && $0.layer == 0 }?.id == window.id
    }
    guard let focused = try parts.accessibility.application(window.pid).value("AXFocusedWindow")?.node else {
      return false
    }
    if focused.identity == own.identity { return true }
    let facts = try tolerating(.elementNotFound) { try focused.read(["AXRole", "AXWindow"]) }
    return facts?["AXRole"]?.text == "AXPopover" && facts?["AXWindow"]?.node?.identity == own.identity
  }
}
