import ApplicationServices
import Foundation

/// A C callback carries only a pointer. This makes it a number, which is safe to look up after its observer has gone.
private let listeners = Guarded<[Int: () -> Void]>([:])

final class SystemAccessibility: Accessibility {
  private final class Observation {
    let source: CFRunLoopSource
    let observer: AXObserver
    let number: Int

    init(_ observer: AXObserver, number: Int) {
      self.observer = observer
      self.number = number
      source = AXObserverGetRunLoopSource(observer)
      CFRunLoopAddSource(CFRunLoopGetMain(), source, .commonModes)
    }

    deinit {
      let (source, observer, number) = (self.source, self.observer, self.number)
      listeners.with { $0[number] = nil }
      // On the thread of its callbacks, so that it never goes during one.
      onMain { withExtendedLifetime(observer) { CFRunLoopRemoveSource(CFRunLoopGetMain(), source, .commonModes) } }
    }
  }

  init() {
    setPatience(ms: 2500)
  }

  /// The system-wide element's timeout is that of the whole process.
  func setPatience(ms: Double) {
    _ = AXUIElementSetMessagingTimeout(AXUIElementCreateSystemWide(), Float(ms / 1000))
  }

  func application(_ pid: Int) -> Node {
    AXNode(element: AXUIElementCreateApplication(pid_t(clamping: pid)))
  }

  func observe(_ pid: Int, _ notifications: [String], announced: @escaping () -> Void) -> AnyObject? {
    let callback: AXObserverCallback = { _, _, _, context in
      let listener: (() -> Void)? = listeners.value[Int(bitPattern: context)]
      listener?()
    }
    var made: AXObserver?
    guard AXObserverCreate(pid_t(clamping: pid), callback, &made) == .success, let observer = made else { return nil }
    let number = Int.random(in: 1...Int.max)
    let app = AXUIElementCreateApplication(pid_t(clamping: pid))
    _ = AXUIElementSetMessagingTimeout(app, 0.25)
    for name in notifications {
      let outcome = AXObserverAddNotification(
        observer, app, name as CFString, UnsafeMutableRawPointer(bitPattern: number))
      if outcome == .cannotComplete { return nil }
    }
    listeners.with { $0[number] = announced }
    return Observation(observer, number: number)
  }
}
