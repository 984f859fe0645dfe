enum Reason: String {
  case escape, shake, command, pause
  case stopKey = "stop_key"
}

/// One controller at a time, and each agent's epoch. Like the fence and the gestures, it passes test/vectors.
final class Lock<Member: Hashable> {
  enum Outcome: String {
    case taken, busy, cancelled
  }

  private let clock: () -> Double
  private var members: [Member] = []
  private var taker: Member?
  private var lapsesAt = 0.0
  private var stoppedAt: Double?
  private(set) var epochs: [Member: Int] = [:]

  init(clock: @escaping () -> Double) {
    self.clock = clock
  }

  var holder: Member? { remainingMs > 0 ? taker : nil }
  var remainingMs: Double { lapsesAt - clock() }
  var stoppedAgoMs: Double? { stoppedAt.map { clock() - $0 } }

  func join(_ member: Member) -> Int {
    if let epoch = epochs[member] { return epoch }
    members.append(member)
    epochs[member] = 0
    return 0
  }

  func leave(_ member: Member) {
    release(member)
    epochs[member] = nil
    members.removeAll { $0 == member }
  }

  func take(_ member: Member, epoch: Int, idleReleaseMs: Double) -> Outcome {
    if epochs[member] != epoch { return .cancelled }
    if let holder, holder != member { return .busy }
    taker = member
    lapsesAt = clock() + idleReleaseMs
    return .taken
  }

  @discardableResult
  func release(_ member: Member) -> Int {
    if taker == member { taker = nil }
    let epoch = epochs[member, default: 0] + 1
    epochs[member] = epoch
    return epoch
  }

  /// Releases the agents that this reason concerns, and returns them in the order in which they joined.
  func interrupt(_ reason: Reason) -> [Member] {
    let stopped = reason == .escape || reason == .shake ? members.filter { $0 == holder } : members
    if reason == .stopKey || reason == .command { stoppedAt = clock() }
    for member in stopped { release(member) }
    return stopped
  }
}
