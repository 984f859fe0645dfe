import AppKit
import Carbon

/// C callbacks capture nothing, and there is one watcher.
private struct Watch {
  var swallows: (Gesture) -> Bool = { _ in false }
  var tap: CFMachPort?
  var isWanted = false
}

private let shared = Guarded(Watch())

/// Watches the person through an event tap, which is on only while it is wanted. The stop key is a hot key, which
/// needs no permission, works under secure input and shows us no other key.
final class EventTap: Watcher {
  private static let watched: [CGEventType] = [
    .keyDown, .keyUp, .mouseMoved, .scrollWheel, .leftMouseDown, .leftMouseUp, .rightMouseDown, .rightMouseUp,
    .otherMouseDown, .otherMouseUp,
  ]

  private let hotKey = Guarded<EventHotKeyRef?>(nil)

  func report(to swallows: @escaping (Gesture) -> Bool) {
    shared.with { $0.swallows = swallows }
    onMain { listenForHotKey() }
  }

  func watch(_ wanted: Bool) -> Bool {
    // Making a tap without the permission would raise a prompt.
    if wanted && !AXIsProcessTrusted() { return false }
    guard let tap = shared.value.tap ?? makeTap() else { return !wanted }
    shared.with { ($0.tap, $0.isWanted) = (tap, wanted) }
    CGEvent.tapEnable(tap: tap, enable: wanted)
    if !wanted || CGEvent.tapIsEnabled(tap: tap) { return true }
    // One that was made under a permission since taken away may never come on again. Its thread ends with it.
    shared.with { ($0.tap, $0.isWanted) = (nil, false) }
    CFMachPortInvalidate(tap)
    return false
  }

  func claimStopKey(_ key: KeyEvent?) {
    let hotKey = self.hotKey
    onMain {
      if let old = hotKey.value { _ = UnregisterEventHotKey(old) }
      hotKey.value = key.flatMap { registerHotKey(code: $0.code) }
    }
  }

  func idleMs() -> (keyboard: Double, pointer: Double) {
    let since = { (type: CGEventType) -> Double in
      CGEventSource.secondsSinceLastEventType(.hidSystemState, eventType: type) * 1000
    }
    return (since(.keyDown), min(since(.leftMouseUp), since(.rightMouseUp), since(.scrollWheel)))
  }

  func keysAreHidden() -> Bool {
    IsSecureEventInputEnabled()
  }

  /// On a thread of its own, since every key and click on the Mac waits for its answer.
  private func makeTap() -> CFMachPort? {
    let callback: CGEventTapCallBack = { _, type, event, _ in
      autoreleasepool { isSwallowed(type, event) } ? nil : Unmanaged.passUnretained(event)
    }
    let mask = Self.watched.reduce(CGEventMask(0)) { $0 | CGEventMask(1) << CGEventMask($1.rawValue) }
    guard
      let tap = CGEvent.tapCreate(
        tap: .cgSessionEventTap, place: .headInsertEventTap, options: .defaultTap, eventsOfInterest: mask,
        callback: callback, userInfo: nil),
      let source = CFMachPortCreateRunLoopSource(nil, tap, 0)
    else { return nil }
    let thread = Thread {
      CFRunLoopAddSource(CFRunLoopGetCurrent(), source, .commonModes)
      CFRunLoopRun()
    }
    thread.qualityOfService = .userInteractive
    thread.start()
    return tap
  }
}

private func isSwallowed(_ type: CGEventType, _ event: CGEvent) -> Bool {
  let watch = shared.value
  if type == .tapDisabledByTimeout || type == .tapDisabledByUserInput {
    revive()
    return false
  }
  if event.getIntegerValueField(.eventSourceUserData) == ownEventMark { return false }
  let isEscape = event.getIntegerValueField(.keyboardEventKeycode) == Int64(kVK_Escape)
  switch type {
  case .keyDown:
    return watch.swallows(isEscape ? .escape(down: true) : .key(command: event.flags.contains(.maskCommand)))
  case .keyUp: return isEscape && watch.swallows(.escape(down: false))
  case .mouseMoved: return watch.swallows(.move(Spot(event.location)))
  case .scrollWheel: return watch.swallows(.wheel(Spot(event.location)))
  case .leftMouseDown, .rightMouseDown, .otherMouseDown: return watch.swallows(.press(Spot(event.location)))
  default: return watch.swallows(.lift)
  }
}

/// Waits for the permission, since a tap that has lost it holds up every key and click for as long as it is on.
private func revive() {
  let watch = shared.value
  guard watch.isWanted, let tap = watch.tap else { return }
  guard AXIsProcessTrusted() else { return DispatchQueue.global().asyncAfter(deadline: .after(ms: 100)) { revive() } }
  CGEvent.tapEnable(tap: tap, enable: true)
  // No agent goes on while the person's Esc cannot be seen.
  if !CGEvent.tapIsEnabled(tap: tap) && shared.value.isWanted { _ = watch.swallows(.stopKey) }
}

private func listenForHotKey() {
  let handler: EventHandlerUPP = { _, _, _ in
    _ = shared.value.swallows(.stopKey)
    return 0
  }
  var pressed = EventTypeSpec(eventClass: OSType(kEventClassKeyboard), eventKind: UInt32(kEventHotKeyPressed))
  let status = InstallEventHandler(GetEventDispatcherTarget(), handler, 1, &pressed, nil, nil)
  if status != 0 { report("cannot listen for the stop key: status \(status)") }
}

private func registerHotKey(code: Int) -> EventHotKeyRef? {
  var made: EventHotKeyRef?
  let id = EventHotKeyID(signature: 0x6861_6c6f, id: 1)
  let status = RegisterEventHotKey(
    UInt32(code), UInt32(controlKey | optionKey | cmdKey), id, GetEventDispatcherTarget(), 0, &made)
  if status != 0 { report("cannot claim the stop key: status \(status)") }
  return made
}
