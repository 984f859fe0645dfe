import Foundation

/// The agent's pointer. In the background its events are addressed to one surface, whatever covers that. In the
/// foreground it borrows the person's pointer, which every app heeds, and puts it back.
struct Pointer {
  /// Apps drop a press that follows the move to its place any sooner.
  private static let arrivalMs = 28.0
  private static let dragSteps = 12

  let parts: Parts
  let windows: Windows
  let attention: Attention
  let reading: Reading
  let leftovers: Leftovers
  let action: Action

  func move(to spot: Spot) throws {
    try attention.attend(action)
    try action.check()
    try post(PointerEvent(kind: .move, at: action.window.frame.onScreen(spot)))
  }

  func wheel(at spot: Spot, dx: Int, dy: Int, _ modifiers: Set<Modifier>) throws {
    if action.window.isElsewhere { throw Failure.elsewhere }
    let at = action.window.frame.onScreen(spot)
    try action.preparing { try post(PointerEvent(kind: .move, at: at)) }
    try post(PointerEvent(kind: .wheel(dx: dx, dy: dy), at: at, modifiers: modifiers))
  }

  func click(at spot: Spot, _ button: Button, count: Int, _ modifiers: Set<Modifier>) throws {
    try attention.attend(action)
    try action.check()
    let at = action.window.frame.onScreen(spot)
    let target = try surface(at: at)
    if windows.isMenu(target) { return try choose(at: at) }
    let send = { (kind: PointerEvent.Kind, clicks: Int) in
      let event = PointerEvent(kind: kind, at: at, button: button, clicks: clicks, modifiers: modifiers)
      try parts.input.post(event, to: action.isForeground ? nil : target)
    }
    let gate = { try action.isForeground ? requireOnTop(at, of: action.window) : () }
    try borrowing(action.isForeground) {
      try gate()
      try send(.move, 0)
      try action.request.wait(ms: Self.arrivalMs)
      for earlier in 0..<min(count, 3) {
        try gate()
        try action.sending()
        try send(.down, earlier + 1)
        try send(.up, earlier + 1)
      }
    }
  }

  /// The system drops what is dragged wherever the real pointer is, so no drag is safe in the background.
  func drag(from: Spot, to: Spot, in id: Int) throws {
    guard action.isForeground else { throw Failure(.windowNotFocused, "a drag needs the person's pointer") }
    try attention.attend(action)
    try action.check()
    let destination = try windows.find(id)
    let (start, end) = (action.window.frame.onScreen(from), destination.frame.onScreen(to))
    let send = { (kind: PointerEvent.Kind, at: Spot) in
      try parts.input.post(PointerEvent(kind: kind, at: at, clicks: 1), to: nil)
    }
    try requireOnTop(end, of: destination)
    try borrowing(true) {
      try requireOnTop(start, of: action.window)
      try send(.move, start)
      try action.request.wait(ms: Self.arrivalMs)
      try requireOnTop(start, of: action.window)
      try action.sending()
      try leftovers.holdingButton(at: start) {
        try send(.down, start)
        for index in 1...Self.dragSteps {
          try action.request.wait(ms: index == 1 ? 150 : 16)
          try attention.requireFocus(action)
          try action.sending()
          let share = Double(index) / Double(Self.dragSteps)
          try send(.drag, Spot(x: start.x + (end.x - start.x) * share, y: start.y + (end.y - start.y) * share))
        }
        try action.request.wait(ms: 100)
        try requireOnTop(end, of: destination)
        try action.sending()
        try send(.up, end)
      }
    }
  }

  private func post(_ event: PointerEvent) throws {
    let target = try surface(at: event.at)
    try action.sending()
    try parts.input.post(event, to: target)
  }

  private func surface(at spot: Spot) throws -> Surface {
    guard
      let hit = (windows.popups(of: action.window) + [action.window.surface]).first(where: { $0.frame.contains(spot) })
    else { throw Failure(.elementNotClickable, "the point is outside the window") }
    return hit
  }

  private func requireOnTop(_ spot: Spot, of window: Window) throws {
    let own = [window.id] + windows.popups(of: window).map { $0.id }
    guard let top = parts.desktop.surfaceId(at: spot), own.contains(top), parts.desktop.frontmost() == action.window.pid
    else { throw Failure(.windowNotFocused, "another window covers that point, or has taken the focus") }
  }

  private func borrowing(_ borrows: Bool, _ work: () throws -> Void) rethrows {
    guard borrows else { return try work() }
    let home = parts.input.pointer()
    defer {
      // Events that are still on their way would take the pointer along again.
      Thread.sleep(forTimeInterval: 0.03)
      parts.input.warpPointer(to: home)
    }
    try work()
  }

  /// An open menu follows the real pointer alone, and takes a posted click as one outside it.
  private func choose(at spot: Spot) throws {
    let scene = try reading.scene(action.window, action.request)
    var walk = Walk(reach: .visible, most: 20_000)
    if let root = try scene.root() { try walk.add(window: root) }
    let items = walk.visits.map { $0.part }.filter { $0.nativeRole == "AXMenuItem" }
    guard let item = items.last(where: { $0.frame?.contains(spot) == true }) else {
      throw Failure(.elementNotClickable, "the menu has no item at that point")
    }
    try action.sending()
    try item.node.press("AXPress", app: scene.app)
  }
}
