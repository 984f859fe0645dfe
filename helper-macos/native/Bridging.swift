// Between the core's threads and types, and AppKit's.
import AppKit

func onMain(_ work: @escaping @MainActor () -> Void) {
  DispatchQueue.main.async { MainActor.assumeIsolated { work() } }
}

/// Waits for what `start` passes to its callback. Nil if that does not come in time.
func awaiting<Outcome>(ms: Double = .infinity, _ start: (@escaping (Outcome?) -> Void) -> Void) -> Outcome? {
  let outcome = Guarded<Outcome?>(nil)
  let done = DispatchSemaphore(value: 0)
  start { value in
    outcome.value = value
    done.signal()
  }
  _ = done.wait(timeout: .after(ms: ms))
  return outcome.value
}

func fromMain<Outcome>(ms: Double = .infinity, _ work: @escaping @MainActor () -> Outcome?) -> Outcome? {
  awaiting(ms: ms) { (finish: @escaping (Outcome?) -> Void) in onMain { finish(work()) } }
}

/// AppKit measures upwards from the bottom of the main display.
private var mainHeight: Double { Double(CGDisplayBounds(CGMainDisplayID()).size.height) }

extension Spot {
  init(_ point: CGPoint) {
    self.init(x: Double(point.x), y: Double(point.y))
  }

  var point: CGPoint { CGPoint(x: x, y: y) }
  var inAppKit: CGPoint { Box(x: x, y: y, width: 0, height: 0).inAppKit.origin }
}

extension Box {
  init(inAppKit rect: CGRect) {
    let box = Box(x: Double(rect.minX), y: Double(rect.minY), width: Double(rect.width), height: Double(rect.height))
    self = box.flipped(in: mainHeight)
  }

  var rect: CGRect { CGRect(x: x, y: y, width: width, height: height) }
  var inAppKit: CGRect { flipped(in: mainHeight).rect }
}
