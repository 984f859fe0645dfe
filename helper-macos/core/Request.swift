import Foundation

/// One request, which runs on its own thread and can be ended from any other.
final class Request {
  enum Op: String, CaseIterable {
    case hello, stop, retire, join, status, permit, relay, control, release, interrupt, ask, windows, installed, launch
    case screen, read, inspect, text, rows, cell, capture, act, change

    /// It needs control, and ends when that does.
    var isAction: Bool { [.control, .act, .launch].contains(self) }
    /// It waits for no app, and takes effect before whatever its client sends next.
    var isImmediate: Bool { [.hello, .stop, .retire, .join, .relay, .release, .interrupt].contains(self) }
  }

  private struct State {
    var ending: Failure?
    var delivery = Delivery.nothing
  }

  let client: Client
  let id: Int
  let op: Op
  let args: Arguments
  private let state = Guarded(State())
  private let woken = DispatchSemaphore(value: 0)

  init(client: Client, id: Int, op: Op, args: Arguments) {
    self.client = client
    self.id = id
    self.op = op
    self.args = args
  }

  var ending: Failure? { state.value.ending }
  var delivery: Delivery { state.value.delivery }

  func end(_ failure: Failure) {
    state.with { $0.ending = $0.ending ?? failure }
    wake()
  }

  func check() throws {
    if let ending { throw ending }
  }

  /// In one step with the check, so that a request which has answered that nothing was sent never sends.
  func deliver(_ delivery: Delivery) throws {
    try state.with { state in
      if let ending = state.ending { throw ending }
      state.delivery = delivery
    }
  }

  func wake() {
    woken.signal()
  }

  /// Whether the condition came to hold in time. It is tested on each `wake`, and every so often.
  @discardableResult
  func wait(ms: Double, every pollMs: Double = .infinity, until holds: () throws -> Bool = { false }) throws -> Bool {
    let deadline = nowMs() + ms
    while true {
      try check()
      if try holds() { return true }
      let left = deadline - nowMs()
      if left <= 0 { return false }
      _ = woken.wait(timeout: .after(ms: min(left, pollMs)))
    }
  }
}
