import Foundation

/// A drag is all that the agent ever holds down. A file says so meanwhile, for the next helper if this one dies.
struct Leftovers {
  let path: String
  let input: Input

  /// If `drag` fails, the button is let go where it went down, so that nothing is dropped on the way.
  func holdingButton(at start: Spot, _ drag: () throws -> Void) throws {
    try "\(whole(start.x)) \(whole(start.y))".write(toFile: path, atomically: false, encoding: .utf8)
    do {
      try drag()
      unlink(path)
    } catch {
      release()
      throw error
    }
  }

  func release() {
    guard let data = FileManager.default.contents(atPath: path) else { return }
    unlink(path)
    let numbers = String(decoding: data, as: UTF8.self).split(separator: " ").compactMap { Double($0) }
    guard numbers.count == 2 else { return }
    let start = Spot(x: numbers[0], y: numbers[1])
    do {
      try input.post(PointerEvent(kind: .drag, at: start, clicks: 1), to: nil)
      try input.post(PointerEvent(kind: .up, at: start, clicks: 1), to: nil)
    } catch {
      report("cannot let go of the button: \(error)")
    }
  }
}
