/// Keeps agents out of an app that the person is using. It holds one time per process, and never what was pressed.
final class Fence {
  enum Device: String {
    case keyboard, pointer
  }

  /// After `unsure` an action runs, and after `fenced` it does not.
  enum Verdict: String {
    case open, unsure, fenced
  }

  /// In place of a pid: the whole desktop. Whatever touches a process touches it too.
  static let anywhere = 0
  /// In less time than this, a hand cannot get from a card's button to a click in an app.
  private static let reachMs = 300.0

  private let clock: () -> Double
  private var blindSince = -Double.infinity
  private var blindMs = Double.infinity
  private var held: Int?
  private var touched: [Int: Double] = [:]
  private var suspected: [Int: Double] = [:]
  private(set) var isWatching = false

  init(clock: @escaping () -> Double) {
    self.clock = clock
  }

  func watch() {
    isWatching = true
    blindMs = clock() - blindSince
  }

  func unwatch() {
    lift()
    isWatching = false
    blindSince = clock()
  }

  /// The idle clock's word on a device that was in this process.
  func suspect(_ pid: Int, _ device: Device, idleMs: Double) {
    let at = clock() - idleMs
    if at > blindSince && (device == .keyboard || blindMs >= Self.reachMs) {
      for place in [pid, Self.anywhere] { suspected[place] = max(at, suspected[place] ?? at) }
    }
  }

  /// A key or a turn of the wheel.
  func touch(_ pid: Int) {
    guard isWatching else { return }
    for place in [pid, Self.anywhere] { touched[place] = clock() }
  }

  /// A button goes down. A drag or a selection counts for as long as it lasts.
  func hold(_ pid: Int) {
    guard isWatching else { return }
    lift()
    held = pid
  }

  func lift() {
    if let held { touch(held) }
    held = nil
  }

  func touchedAt(_ pid: Int) -> Double? {
    pid == held || (pid == Self.anywhere && held != nil) ? clock() : touched[pid]
  }

  /// Also says how long until it can change.
  func verdict(_ pid: Int, fenceMs: Double) -> (verdict: Verdict, waitMs: Double) {
    for (verdict, at) in [(Verdict.fenced, touchedAt(pid)), (Verdict.unsure, suspected[pid])] {
      let waitMs = (at ?? -.infinity) + fenceMs - clock()
      if waitMs > 0 { return (verdict, waitMs) }
    }
    return (.open, 0)
  }

  /// Forgets every other process.
  func keep(_ pids: Set<Int>) {
    let kept = pids.union([Self.anywhere])
    touched = touched.filter { kept.contains($0.key) }
    suspected = suspected.filter { kept.contains($0.key) }
  }
}
