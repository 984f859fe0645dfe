// The state machines against test/vectors, and the framing against seeded bad input. It runs in the checkout.
import Foundation

var (checks, failures, now) = (0, 0, 0.0)

func expect(_ holds: Bool, _ what: @autoclosure () -> String) {
  checks += 1
  if holds { return }
  failures += 1
  print("FAILED: \(what())")
}

extension Value: Decodable {
  init(from decoder: Decoder) throws {
    let one = try decoder.singleValueContainer()
    let plain =
      (try? one.decode(Bool.self))?.packed ?? (try? one.decode(Double.self))?.packed
      ?? (try? one.decode(String.self))?.packed
    self =
      try one.decodeNil()
      ? .null : plain ?? (try? one.decode([Value].self))?.packed ?? .map(one.decode([String: Value].self))
  }
}

func vectors(_ name: String) throws -> Arguments {
  let data = try Data(contentsOf: URL(fileURLWithPath: "test/vectors/\(name).json"))
  return Arguments(try JSONDecoder().decode(Value.self, from: data), at: name)
}

func same(_ got: Value, _ wanted: Arguments) -> Bool {
  switch got {
  case .int(let int): return (try? wanted.int()) == int
  case .number(let number): return (try? wanted.number()) == number
  case .text(let text): return (try? wanted.text()) == text
  case .list(let items):
    return (try? wanted.list()).map { $0.count == items.count && zip(items, $0).allSatisfy(same) } ?? false
  default: return (try? wanted.number()) == nil && (try? wanted.text()) == nil && (try? wanted.list()) == nil
  }
}

func play<Machine>(
  _ name: String, _ make: () -> Machine, _ run: (Machine, String, [Arguments], Arguments) throws -> Packable?
) throws {
  let file = try vectors(name)
  for each in try file["cases"].list() {
    let (machine, title) = (make(), try each["name"].text())
    for step in try each["steps"].list().map({ try $0.list() }) {
      now = try step[0].number()
      let got = try run(machine, step[1].text(), step[2].list(), file["rules"])?.packed ?? .null
      if step.count > 3 { expect(same(got, step[3]), "\(title): \(got) at \(now)") }
    }
  }
}

try play("lock", { Lock<String> { now } }) { lock, op, args, rules in
  switch op {
  case "join": return lock.join(try args[0].text())
  case "take":
    return try lock.take(args[0].text(), epoch: args[1].int(), idleReleaseMs: rules["idleReleaseMs"].time()).rawValue
  case "release": return lock.release(try args[0].text())
  case "interrupt": return Reason(rawValue: try args[0].text()).map(lock.interrupt)
  case "holder": return lock.holder
  case "stoppedAgoMs": return lock.stoppedAgoMs
  case "leave": lock.leave(try args[0].text())
  default: expect(false, "unknown operation \(op)")
  }
  return nil
}

try play("fence", { Fence { now } }) { fence, op, args, rules in
  switch op {
  case "watch": fence.watch()
  case "unwatch": fence.unwatch()
  case "touch": fence.touch(try args[0].int())
  case "hold": fence.hold(try args[0].int())
  case "lift": fence.lift()
  case "suspect":
    try fence.suspect(args[0].int(), args[1].text() == "keyboard" ? .keyboard : .pointer, idleMs: args[2].number())
  case "keep": fence.keep(Set(try args[0].list().map { try $0.int() }))
  case "touchedAt": return fence.touchedAt(try args[0].int())
  case "verdict":
    let (verdict, waitMs) = try fence.verdict(args[0].int(), fenceMs: rules["fenceMs"].time())
    return [verdict.rawValue.packed, waitMs.packed]
  default: expect(false, "unknown operation \(op)")
  }
  return nil
}

for row in try vectors("keys")["escape"].list() {
  let effect = try Effect.ofEscape(
    controlled: row["controlled"].flag(), escapeStops: row["escapeStops"].flag(), focusInHost: row["focusInHost"].flag()
  )
  expect(same(effect.rawValue.packed, row["effect"]), "\(row)")
}
for row in try vectors("keys")["stopKey"].list() {
  expect(same(Effect.ofStopKey(agents: try row["agents"].int()).rawValue.packed, row["effect"]), "\(row)")
}

let shakes = try vectors("shake")
for trace in try shakes["traces"].list() {
  let shake = Shake(clock: { now }, rules: try Shake.Rules(shakes["rules"]["shake"]))
  let steps = try [0, 0] + trace["steps"].text().split(separator: " ").compactMap { Double($0) }
  let (buttons, name) = (try trace["buttons"].list().map { try $0.int() }, try trace["name"].text())
  var (at, seen) = (Spot(x: 0, y: 0), false)
  for index in 0..<(steps.count / 2) {
    now = Double(index) * 1000 / (try trace["hz"].number())
    at = Spot(x: at.x + steps[2 * index], y: at.y + steps[2 * index + 1])
    if let change = buttons.firstIndex(of: index) { shake.button(down: change % 2 == 0) }
    seen = shake.move(to: at) || seen
  }
  expect(try seen == trace["shake"].flag(), name)
}

var seed: UInt64 = 6

func random(below limit: Int) -> Int {
  seed = seed &* 6_364_136_223_846_793_005 &+ 1_442_695_040_888_963_407
  return Int(seed >> 33) % limit
}

func anyValue(depth: Int) -> Value {
  let plain: [Value] = [
    .null, .flag(true), .int((random(below: 200) - 100) << random(below: 50)), .number(0.5), .bytes([0, 255]),
    .text(String(repeating: "é👍", count: random(below: 9))),
  ]
  if depth == 0 || random(below: 2) == 0 { return plain[random(below: plain.count)] }
  let items = (0..<random(below: 20)).map { _ in anyValue(depth: depth - 1) }
  return random(below: 2) == 0 ? .list(items) : .map(items.enumerated().reduce(into: [:]) { $0["\($1.0)"] = $1.1 })
}

/// Nil for a broken frame. The bytes arrive in pieces.
func receive(_ bytes: [UInt8]) -> Value? {
  var rest = bytes[...]
  return try? Framing.next { most in
    let piece = rest.prefix(min(most, 1 + random(below: 64)))
    rest = rest.dropFirst(piece.count)
    return Array(piece)
  }
}

for round in 0..<500 {
  let message = record(["value": anyValue(depth: 2)])
  var frame = try Framing.encode(message)
  expect(receive(frame) == message, "round trip \(round)")
  let cut = Array(frame.prefix(random(below: frame.count)))
  expect(receive(cut) == nil && (try? Unpacker.unpack(Array(cut.dropFirst(4)))) == nil, "cut frame \(round)")
  // Whatever a changed byte makes of it, it must not trap.
  frame[random(below: frame.count)] = UInt8(random(below: 256))
  _ = receive(frame)
}
expect(receive([2, 0, 0, 1] + [0x80]) == nil, "an oversized frame")
expect((try? Unpacker.unpack([UInt8](repeating: 0x91, count: 100_000) + [0])) == nil, "deep nesting")
expect(
  (try? Unpacker.unpack([0xdd, 0, 0x20, 0, 0] + [UInt8](repeating: 0, count: 0x200000))) == nil, "too many values")

// Nothing is at these paths, so a bundle that had been read would be nil.
for (path, isGuarded) in [
  ("\(NSHomeDirectory())/Downloads/Absent.app", true), ("/Volumes/Disk/Absent.app", true),
  ("\(NSHomeDirectory())/Downloads2/Absent.app", false), ("/Applications/Absent.app", false),
] {
  let app = RunningApp(name: "Absent", bundlePath: path, bundleId: "test.absent", isRegular: true)
  expect(AppBundle(running: app)?.packageId == (isGuarded ? "test.absent" : nil), "the bundle at \(path)")
}

print("\(checks - failures) of \(checks) checks passed")
exit(failures == 0 ? 0 : 1)
