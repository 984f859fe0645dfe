import Foundation

/// One server's connection: its requests run side by side, each with a deadline.
final class Client: Hashable {
  typealias Perform = (Request) throws -> Value

  private struct Running {
    let request: Request
    var alarm: Alarm
  }

  private static let mostRequests = 256
  /// How long an action that was ended may take to put things back before it answers. The server waits twice that.
  private static let unwindMs = 500.0

  let number: Int
  let pid: Int
  let hasRelayed = Guarded(false)
  /// The surfaces that it last heard of, so that `change` misses none that opened just before.
  let seenSurfaces = Guarded<Set<Int>?>(nil)
  private let socket: Socket
  private let outbox = DispatchQueue(label: "outbox")
  private let unsentBytes = Guarded(0)
  private let running = Guarded<[Int: Running]>([:])

  init(socket: Socket, number: Int, pid: Int) {
    self.socket = socket
    self.number = number
    self.pid = pid
  }

  static func == (one: Client, other: Client) -> Bool { one === other }

  func hash(into hasher: inout Hasher) {
    hasher.combine(number)
  }

  /// Returns when the connection has closed. `work` counts the requests that have yet to let go of what they hold.
  func serve(_ perform: @escaping Perform, work: DispatchGroup) {
    do {
      while let message = try Framing.next(from: socket.receive) { try receive(message, perform, work) }
    } catch {
      report("closed the connection of process \(pid): \(error)")
    }
    socket.hangUp()
    for each in running.value.values { end(each.request, Failure(.cancelled, "the connection has closed")) }
  }

  /// Once all that was sent before has gone out.
  func close() {
    outbox.async { self.socket.hangUp() }
  }

  /// It never waits, so that a client which does not read cannot hold up a stop.
  func send(_ message: Value) throws {
    let frame = try Framing.encode(message)
    let unsent: Int = unsentBytes.with { bytes in
      bytes += frame.count
      return bytes
    }
    if unsent > 2 * Framing.maxBytes { return socket.hangUp() }
    outbox.async {
      if !self.socket.send(frame) { self.socket.hangUp() }
      self.unsentBytes.with { $0 -= frame.count }
    }
  }

  func notify(_ message: Value) {
    do { try send(message) } catch { report("cannot tell process \(pid): \(error)") }
  }

  func cancelActions(_ why: String) {
    for each in running.value.values where each.request.op.isAction { end(each.request, Failure(.cancelled, why)) }
  }

  private func receive(_ message: Value, _ perform: @escaping Perform, _ work: DispatchGroup) throws {
    if case .int(let id)? = message["cancel"] {
      if let request = running.value[id]?.request { end(request, Failure(.cancelled, "the request was cancelled")) }
      return
    }
    guard case .int(let id)? = message["id"], running.value[id] == nil else {
      throw BrokenFrame("has no id of its own")
    }
    do {
      let head = Arguments(message, at: "request")
      let op: Request.Op = try head["op"].choice()
      let request = Request(client: self, id: id, op: op, args: Arguments(message["args"], at: "\(op): args"))
      _ = try request.args.fields()
      guard op.isImmediate || running.value.count < Self.mostRequests else {
        throw Failure(.unavailable, "\(Self.mostRequests) requests of this client are running already")
      }
      let timeoutMs = try head["timeoutMs"].time()
      let late = Failure(.timeout, "no answer within \(whole(timeoutMs)) ms")
      running.with { $0[id] = Running(request: request, alarm: Alarm(ms: timeoutMs) { self.end(request, late) }) }
      work.enter()
      let run = {
        self.answer(request, Result { try perform(request) })
        work.leave()
      }
      if op.isImmediate { run() } else { onNewThread(run) }
    } catch {
      fail(id, error, delivery: nil)
    }
  }

  /// The request's thread may be waiting for a hung app, so its answer does not depend on that thread.
  private func end(_ request: Request, _ failure: Failure) {
    request.end(failure)
    let alarm = Alarm(ms: request.op.isAction ? Self.unwindMs : 0) { self.answer(request, .failure(failure)) }
    running.with { if $0[request.id]?.request === request { $0[request.id]?.alarm = alarm } }
  }

  private func answer(_ request: Request, _ outcome: Result<Value, Error>) {
    let first = running.with { $0[request.id]?.request === request && $0.removeValue(forKey: request.id) != nil }
    guard first else { return }
    do {
      try send(record(["id": request.id, "result": try outcome.get()]))
    } catch {
      fail(request.id, request.ending ?? error, delivery: request.op.isAction ? request.delivery : nil)
    }
  }

  private func fail(_ id: Int, _ error: Error, delivery: Delivery?) {
    let failure = error as? Failure ?? Failure(.unavailable, "the helper met an error: \(error)")
    let facts = record(["code": failure.code.rawValue, "message": failure.description, "delivery": delivery?.rawValue])
    notify(record(["id": id, "error": facts]))
  }
}
