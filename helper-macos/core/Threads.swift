// Accessibility calls block, so each request has a thread of its own, and a hung app holds up only its own callers.
import Foundation

func nowMs() -> Double {
  Double(DispatchTime.now().uptimeNanoseconds) / 1e6
}

extension DispatchTime {
  static func after(ms: Double) -> DispatchTime { .now() + min(max(ms, 0), 1e9) / 1000 }
}

func onNewThread(_ work: @escaping () -> Void) {
  let thread = Thread { work() }
  // The walk of a deep tree recurses.
  thread.stackSize = 4 << 20
  thread.start()
}

/// State that several threads share.
final class Guarded<State> {
  private let lock = NSLock()
  private var state: State

  init(_ state: State) {
    self.state = state
  }

  var value: State {
    get { with { $0 } }
    set { with { $0 = newValue } }
  }

  @discardableResult
  func with<Outcome>(_ change: (inout State) throws -> Outcome) rethrows -> Outcome {
    lock.lock()
    defer { lock.unlock() }
    return try change(&state)
  }
}

/// A timer that ends with its last reference.
final class Alarm {
  private let source: DispatchSourceTimer

  init(ms: Double, repeats: Bool = false, on queue: DispatchQueue = .global(), _ ring: @escaping () -> Void) {
    source = DispatchSource.makeTimerSource(queue: queue)
    source.schedule(deadline: .after(ms: ms), repeating: repeats ? .milliseconds(Int(ms)) : .never)
    source.setEventHandler { ring() }
    source.resume()
  }

  deinit {
    source.cancel()
  }
}
