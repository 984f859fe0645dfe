// Takes the lock that makes this the one helper of its desktop, puts the parts together, serves, and leaves.
import Foundation

/// Serves on other threads, and ends the process when it is done. The main thread is the caller's, for its run loop.
func live(_ parts: Parts) {
  let arguments = CommandLine.arguments
  guard arguments.count == 5, arguments[1] == "--socket", arguments[3] == "--version" else {
    // System Settings reopens the helper in this way after a grant, and the next call starts it properly.
    report("halohand's server starts this helper, with --socket PATH --version HASH")
    exit(2)
  }
  signal(SIGPIPE, SIG_IGN)
  onNewThread {
    do {
      if try claim(arguments[2]) { try serve(parts, at: arguments[2], version: arguments[4]) }
      exit(0)
    } catch {
      report("cannot become this desktop's helper: \(error)")
      exit(1)
    }
  }
}

/// Takes the lock for the life of this process. False means that another helper has it, and serves.
private func claim(_ path: String) throws -> Bool {
  let lock = open("\(path).lock", O_RDWR | O_CREAT | O_NOFOLLOW | O_CLOEXEC, 0o600)
  guard lock >= 0 else { throw SystemError("open \(path).lock") }
  let started = nowMs()
  while flock(lock, LOCK_EX | LOCK_NB) != 0 {
    // A helper that is leaving removes its socket before it lets go of the lock.
    if try Socket.connected(to: path) != nil { return false }
    if nowMs() - started > 10_000 { throw Failure(.unavailable, "another helper has the lock and does not answer") }
    Thread.sleep(forTimeInterval: 0.01)
  }
  return true
}

private func serve(_ parts: Parts, at path: String, version: String) throws {
  let service = Service(path: path, programs: parts.programs)
  let operations = Operations(parts, service: service, version: version, leftovers: "\(path).hand")
  let signals: [DispatchSourceSignal] = [SIGTERM, SIGINT, SIGHUP].map { number in
    signal(number, SIG_IGN)
    let source = DispatchSource.makeSignalSource(signal: number, queue: .global())
    source.setEventHandler { service.leave() }
    source.resume()
    return source
  }
  try withExtendedLifetime(signals) {
    try service.run(perform: operations.perform, left: operations.forget, ending: operations.finish)
  }
}
