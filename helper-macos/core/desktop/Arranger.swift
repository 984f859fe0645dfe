/// Raises, moves and closes windows, which on macOS only their own app can do.
final class Arranger {
  private static let showsWithinMs = 1500.0

  private let parts: Parts
  private let windows: Windows
  private let beforeMaximizing = Guarded<[Int: Box]>([:])

  init(_ parts: Parts, windows: Windows) {
    self.parts = parts
    self.windows = windows
  }

  func perform(_ change: WindowAction, bounds: PartialBox, in action: Action) throws {
    if change == .focus { return try raise(action) }
    let window = try windows.find(action.window.id, afresh: true)
    guard let account = window.account else {
      throw window.isElsewhere ? Failure.elsewhere : Failure(.actionNotSupported, "the app lets no window be changed")
    }
    let node = account.node
    if change == .close { return try close(node, action) }
    try action.sending()
    switch change {
    case .focus, .close, .move, .resize:
      try place(node, in: bounds.over(window.frame), action)
    case .minimize:
      try node.set("AXMinimized", to: .flag(true))
      try shows(action) { $0?.isOnScreen != true }
    case .maximize:
      let areas = parts.desktop.workAreas()
      guard let area = areas.first(where: { $0.contains(window.frame.middle) }) ?? areas.first else { return }
      if !area.isNear(window.frame) { beforeMaximizing.with { $0[window.id] = window.frame } }
      try place(node, in: area, action)
    case .restore where account.isFullScreen:
      try node.set("AXFullScreen", to: .flag(false))
      try shows(action) { $0?.frame != window.frame }
    case .restore where !window.surface.isOnScreen:
      try unhide(window)
      try shows(action) { $0?.isOnScreen == true }
    case .restore:
      guard parts.desktop.workAreas().contains(where: window.frame.isNear) else { return }
      let earlier = beforeMaximizing.with { $0.removeValue(forKey: window.id) }
      try place(node, in: earlier ?? window.frame.grown(by: -window.frame.height / 8), action)
    }
  }

  /// Gives the window the person's focus. The system goes to its Space.
  func raise(_ action: Action) throws {
    let (id, pid) = (action.window.id, action.window.pid)
    func isRaised() throws -> Bool {
      guard parts.desktop.frontmost() == pid else { return false }
      let window = try windows.find(id, afresh: true)
      return window.surface.isOnScreen && window.account?.isFocused != false
    }
    if try isRaised() { return }
    try action.sending()
    if action.window.account == nil {
      // Only a window on the current Space has an element.
      parts.desktop.activate(pid)
      try shows(action) { $0?.isOnScreen == true }
    }
    let window = try windows.find(id, afresh: true)
    if let node = window.account?.node {
      if !window.surface.isOnScreen { try unhide(window) }
      try tolerating(.valueNotSettable) { try node.set("AXMain", to: .flag(true)) }
      try tolerating(.actionNotSupported) { try node.press("AXRaise", app: parts.accessibility.application(pid)) }
      // Since macOS 14, a plain request to activate can be declined, and this one is not.
      try tolerating(.valueNotSettable) { try parts.accessibility.application(pid).set("AXFrontmost", to: .flag(true)) }
    }
    parts.desktop.activate(pid)
    if try action.request.wait(ms: Self.showsWithinMs, every: 15, until: isRaised) { return }
    throw window.isElsewhere ? Failure.elsewhere : Failure(.activationFailed, "the window did not come to the front")
  }

  private func close(_ node: Node, _ action: Action) throws {
    let buttons = try node.read(["AXCloseButton", "AXCancelButton"])
    guard let button = (buttons["AXCloseButton"] ?? buttons["AXCancelButton"])?.node else {
      throw Failure(.actionNotSupported, "the window has no Close or Cancel button")
    }
    let before = windows.shownIds()
    try action.sending()
    try button.press("AXPress", app: parts.accessibility.application(action.window.pid))
    // It may ask about unsaved work and stay.
    try shows(action) { $0?.isOnScreen != true || !windows.shownIds().isSubset(of: before) }
  }

  private func unhide(_ window: Window) throws {
    try tolerating(.valueNotSettable) {
      try parts.accessibility.application(window.pid).set("AXHidden", to: .flag(false))
    }
    if window.account?.isMinimized == true { try window.account?.node.set("AXMinimized", to: .flag(false)) }
  }

  /// The size is set twice, since a display's edge can hold it back at the old place.
  private func place(_ node: Node, in frame: Box, _ action: Action) throws {
    let resizes = (frame.width, frame.height) != (action.window.frame.width, action.window.frame.height)
    let size = Attribute.size(width: frame.width, height: frame.height)
    if resizes { try node.set("AXSize", to: size) }
    try node.set("AXPosition", to: .spot(Spot(x: frame.x, y: frame.y)))
    if resizes { try node.set("AXSize", to: size) }
    let granted = try node.read(["AXPosition", "AXSize"]).frame ?? frame
    try shows(action) { $0?.frame.isNear(granted) == true }
  }

  private func shows(_ action: Action, _ changed: (Surface?) -> Bool) throws {
    try action.request.wait(ms: Self.showsWithinMs, every: 10) { changed(parts.desktop.surface(action.window.id)) }
  }
}
