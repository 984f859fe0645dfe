/// Waits until an app has finished with an action, and no longer. An app is still when it announces nothing, none of
/// its threads is at work, and its main thread answers.
struct Settling {
  struct Limits {
    let firstMs: Double
    let quietMs: Double
    let maxMs: Double

    init(_ settle: Arguments) throws {
      firstMs = try settle["firstMs"].time()
      quietMs = try settle["quietMs"].time()
      maxMs = try settle["maxMs"].time()
    }
  }

  private static let sampleMs = 2.0

  private let clock: () -> Double
  private let changedAt: () -> Double
  private let isWorking: () -> Bool
  private let ping: () throws -> Void
  private let pause: (Double) throws -> Void
  /// An app that plays a video or compiles would else make each action wait as long as it may.
  private let wasWorking: Bool
  private let began: Double

  /// Comes before the action, and fails if the app is hung.
  init(
    clock: @escaping () -> Double = nowMs, changedAt: @escaping () -> Double, isWorking: @escaping () -> Bool,
    ping: @escaping () throws -> Void, pause: @escaping (Double) throws -> Void
  ) throws {
    self.clock = clock
    self.changedAt = changedAt
    self.isWorking = isWorking
    self.ping = ping
    self.pause = pause
    wasWorking = isWorking()
    try ping()
    began = clock()
  }

  func wait(_ limits: Limits) throws {
    let sent = clock()
    var active = sent
    var worksAnyway = wasWorking
    while clock() < sent + limits.maxMs {
      let now = clock()
      let working = isWorking()
      // Once it has paused, its next work can be the action's.
      worksAnyway = worksAnyway && working
      if working && !worksAnyway { active = now }
      let changed = changedAt()
      let due = max(max(active, changed) + limits.quietMs, changed < began ? sent + limits.firstMs : sent)
      if now < due {
        try pause(min(due - now, Self.sampleMs))
        continue
      }
      let asked = clock()
      guard try tolerating(.timeout, in: ping) != nil else { return }
      // A main thread that was slow to answer was inside the action, and has more to do.
      if clock() - asked <= max(limits.quietMs, Self.sampleMs) && changedAt() == changed { return }
      active = clock()
    }
  }
}
