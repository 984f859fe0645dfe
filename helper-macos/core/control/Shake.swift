/// Tells a shake of the mouse from mousing: long, straight strokes that turn back on each other, fast.
final class Shake {
  struct Rules {
    let reversals: Double
    let windowMs: Double
    let minStroke: Double
    let straightness: Double

    init(_ rules: Arguments) throws {
      reversals = try rules["reversals"].time()
      windowMs = try rules["windowMs"].time()
      minStroke = try rules["minStroke"].time()
      straightness = try rules["straightness"].time()
    }
  }

  /// Where a stroke began, its farthest point so far, when it got there, and the length of its path.
  private struct Stroke {
    let origin: Spot
    let tip: Spot
    let tipAt: Double
    let path: Double
  }

  /// Shorter moves are added up, so that a sensor's jitter at 1,000 Hz measures the same as a smooth line at 60.
  private static let shortestStep = 8.0

  private let clock: () -> Double
  private let rules: Rules
  private var isDragging = false
  private var stroke: Stroke?
  private var reversals: [Double] = []

  init(clock: @escaping () -> Double, rules: Rules) {
    self.clock = clock
    self.rules = rules
  }

  /// Drawing, dragging and clicking are never part of a shake.
  func button(down: Bool) {
    isDragging = down
    stroke = nil
  }

  /// Whether this position completes a shake.
  func move(to here: Spot) -> Bool {
    if isDragging { return false }
    guard let now = stroke else {
      reversals = []
      begin(at: here, reaching: here, path: 0)
      return false
    }
    let step = now.tip.distance(to: here)
    if step < Self.shortestStep { return false }
    let length = now.origin.distance(to: now.tip)
    if now.origin.distance(to: here) >= length {
      begin(at: now.origin, reaching: here, path: now.path + step)
      return false
    }
    // Half a circle is 0.64 straight.
    let counts = length >= rules.minStroke && length >= rules.straightness * now.path
    reversals = counts ? reversals.filter { now.tipAt - $0 <= rules.windowMs } + [now.tipAt] : []
    begin(at: now.tip, reaching: here, path: step)
    if Double(reversals.count) < rules.reversals { return false }
    stroke = nil
    return true
  }

  private func begin(at origin: Spot, reaching tip: Spot, path: Double) {
    stroke = Stroke(origin: origin, tip: tip, tipAt: clock(), path: path)
  }
}
