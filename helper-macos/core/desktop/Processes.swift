import Foundation

/// A process, and what stays the same for as long as it runs.
struct Program {
  let pid: Int
  let start: String
  let app: RunningApp?
  let bundle: AppBundle?
  let argv: [String]

  var bundleId: String { bundle?.id ?? "" }

  func described(touchedAt: Double?) -> Value {
    let executable = app?.executable
    let fileName = executable?.split(separator: "/").last.map { String($0) }
    let name = [app?.name, fileName].compactMap { $0 }.first { !$0.isEmpty }
    return record([
      "pid": pid, "start": start, "name": name ?? "pid \(pid)", "executable": executable, "argv": argv,
      "packageId": bundle?.packageId, "aliases": bundle?.aliases ?? [], "categories": bundle?.categories ?? [],
      "own": ifSet(pid == Int(getpid())), "touchedAt": touchedAt,
    ])
  }
}

final class Processes {
  private let programs: Programs
  private let known = Guarded<[Int: Program]>([:])

  init(_ programs: Programs) {
    self.programs = programs
  }

  func program(_ pid: Int) -> Program? {
    guard let start = programs.state(pid)?.start else { return nil }
    if let program = known.with({ $0[pid] }), program.start == start { return program }
    let app = programs.app(pid)
    let program = Program(
      pid: pid, start: start, app: app, bundle: app.flatMap { AppBundle(running: $0) },
      argv: Self.arguments(in: programs.commandLine(pid)))
    // An app that has just started may not have told the system its bundle yet.
    if program.bundle != nil {
      known.with { known in
        if known.count > 500 { known = [:] }
        known[pid] = program
      }
    }
    return program
  }

  /// Nearest first. iTerm's shells outlive their parent, so the app that is responsible for them comes last.
  func ancestors(of pid: Int) -> [Int] {
    var line = [pid]
    while let parent = programs.state(line[line.count - 1])?.parent, parent > 1, !line.contains(parent) {
      line.append(parent)
    }
    if let responsible = programs.responsible(for: pid), !line.contains(responsible) { line.append(responsible) }
    return Array(line.dropFirst())
  }

  /// What is sent to a stopped app would wait in its queue, and land whenever it is continued.
  func requireRunning(_ pid: Int) throws {
    if programs.state(pid)?.isStopped == true { throw Failure(.timeout, "the app's process is stopped") }
  }

  /// The record holds a count, the executable's path, padding, the arguments and then the environment, which stays here.
  static func arguments(in commandLine: [UInt8]) -> [String] {
    let count: Int = commandLine.prefix(4).reversed().reduce(0) { $0 << 8 | Int($1) }
    let words = commandLine.dropFirst(4).drop { $0 != 0 }.drop { $0 == 0 }
    return words.split(separator: 0, omittingEmptySubsequences: false).prefix(count).map {
      String(decoding: $0, as: UTF8.self)
    }
  }
}
