/// The thresholds that an agent's server sends with `join`.
struct Rules {
  let idleReleaseMs: Double
  let fenceMs: Double
  let cardArmMs: Double
  let hungMs: Double
  let escapeStops: Bool
  let shake: Shake.Rules

  init(_ rules: Arguments) throws {
    idleReleaseMs = try rules["idleReleaseMs"].time()
    fenceMs = try rules["fenceMs"].time()
    cardArmMs = try rules["cardArmMs"].time()
    hungMs = try rules["hungMs"].time()
    escapeStops = try rules["escapeStops"].flag()
    shake = try Shake.Rules(rules["shake"])
  }
}
