import AppKit

/// On each of our events, by which the event tap tells them from the person's.
let ownEventMark = Int64.random(in: 1...Int64.max)

/// Each post checks the permission first, since one without it would raise a prompt.
final class SystemInput: Input {
  private static let refused = Failure(.unavailable, "the system made no event")
  private static let flags: [Modifier: CGEventFlags] = [
    .ctrl: .maskControl, .alt: .maskAlternate, .shift: .maskShift, .meta: .maskCommand,
  ]

  /// Private, so that it shares no held keys with the person's.
  private let source = CGEventSource(stateID: .privateState)

  func layout() -> Layout {
    fromMain { currentLayout() } ?? Layout(plain: [:], shifted: [:], option: [:], command: [:], isComposing: false)
  }

  func press(_ key: KeyEvent, in pid: Int) throws {
    guard AXIsProcessTrusted() else { throw Failure.revoked }
    let events: [CGEvent] = try [true, false].map { down in
      let event = try marked(
        CGEvent(keyboardEventSource: source, virtualKey: CGKeyCode(key.code), keyDown: down), key.modifiers)
      if Layout.isFunctionKey(key.code) { event.flags.insert(.maskSecondaryFn) }
      if Layout.isArrow(key.code) { event.flags.insert(.maskNumericPad) }
      if let text = key.text {
        event.keyboardSetUnicodeString(stringLength: text.utf16.count, unicodeString: Array(text.utf16))
      }
      return event
    }
    for event in events { event.postToPid(pid_t(clamping: pid)) }
  }

  func post(_ pointer: PointerEvent, to surface: Surface?) throws {
    guard AXIsProcessTrusted() else { throw Failure.revoked }
    let event = try marked(make(pointer), pointer.modifiers)
    guard let surface else { return event.post(tap: .cgSessionEventTap) }
    guard let locate = Undocumented.setWindowLocation, let windowNumber = Undocumented.windowNumberField else {
      throw Failure(.windowNotFocused, "this system takes no pointer events for a window in the background")
    }
    for field in [
      windowNumber, .mouseEventWindowUnderMousePointer, .mouseEventWindowUnderMousePointerThatCanHandleThisEvent,
    ] {
      event.setIntegerValueField(field, value: Int64(surface.id))
    }
    locate(event, CGPoint(x: pointer.at.x - surface.frame.x, y: pointer.at.y - surface.frame.y))
    event.postToPid(pid_t(clamping: surface.pid))
  }

  func tell(_ pid: Int, isActive: Bool, window: Int) {
    guard AXIsProcessTrusted() else { return }
    let subtype: NSEvent.EventSubtype = isActive ? .applicationActivated : .applicationDeactivated
    let event = NSEvent.otherEvent(
      with: .appKitDefined, location: .zero, modifierFlags: [], timestamp: ProcessInfo.processInfo.systemUptime,
      windowNumber: isActive ? window : 0, context: nil, subtype: subtype.rawValue, data1: 0, data2: 0)
    event?.cgEvent?.postToPid(pid_t(clamping: pid))
  }

  func pointer() -> Spot {
    Spot(CGEvent(source: nil)?.location ?? .zero)
  }

  func warpPointer(to spot: Spot) {
    _ = CGWarpMouseCursorPosition(spot.point)
    // Else the person's mouse is dead for a quarter of a second.
    _ = CGAssociateMouseAndMouseCursorPosition(1)
  }

  private func marked(_ event: CGEvent?, _ modifiers: Set<Modifier>) throws -> CGEvent {
    guard let event else { throw Self.refused }
    event.flags = CGEventFlags(modifiers.compactMap { Self.flags[$0] })
    event.setIntegerValueField(.eventSourceUserData, value: ownEventMark)
    return event
  }

  private func make(_ pointer: PointerEvent) -> CGEvent? {
    let (button, down, drag, up) = Self.events(of: pointer.button)
    let type: CGEventType
    switch pointer.kind {
    case .move: type = .mouseMoved
    case .down: type = down
    case .drag: type = drag
    case .up: type = up
    case .wheel(let dx, let dy):
      let event = CGEvent(
        scrollWheelEvent2Source: source, units: .pixel, wheelCount: 2, wheel1: Int32(clamping: -dy),
        wheel2: Int32(clamping: -dx), wheel3: 0)
      event?.location = pointer.at.point
      return event
    }
    let event = CGEvent(
      mouseEventSource: source, mouseType: type, mouseCursorPosition: pointer.at.point, mouseButton: button)
    event?.setIntegerValueField(.mouseEventClickState, value: Int64(pointer.clicks))
    return event
  }

  private static func events(of button: Button) -> (CGMouseButton, CGEventType, CGEventType, CGEventType) {
    switch button {
    case .left: return (.left, .leftMouseDown, .leftMouseDragged, .leftMouseUp)
    case .right: return (.right, .rightMouseDown, .rightMouseDragged, .rightMouseUp)
    case .middle: return (.center, .otherMouseDown, .otherMouseDragged, .otherMouseUp)
    }
  }
}
