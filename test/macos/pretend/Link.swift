// In tests on Linux, these files take the place of helper-macos/native, and pass each system call on to mac.ts.
import Foundation

final class Link {
  private let path = ProcessInfo.processInfo.environment["PRETEND_MAC"] ?? ""
  private let idle = Guarded<[Socket]>([])
  private let callbacks = Guarded<[(Value) -> Bool]>([])

  /// Calls back until the test's desktop ends, and then ends the helper.
  func listen() {
    let socket = connect()
    _ = exchange(record(["call": "listen", "args": [Int(getpid())]]), over: socket)
    onNewThread {
      while let message = try? Framing.next(from: socket.receive), case .int(let number)? = message["callback"] {
        let outcome = self.callbacks.with { $0[number] }(message["with"] ?? .null)
        _ = socket.send((try? Framing.encode(record(["outcome": outcome]))) ?? [])
      }
      exit(0)
    }
  }

  func callback(_ work: @escaping (Value) -> Bool) -> Int {
    callbacks.with { callbacks in
      callbacks.append(work)
      return callbacks.count - 1
    }
  }

  @discardableResult
  func attempt(_ call: String, _ args: Packable?...) throws -> Value {
    let reply = send(call, args)
    switch reply["refusal"]?.text {
    case nil: return reply["result"] ?? .null
    case "gone"?: throw Failure.gone
    case "hung"?: throw Failure.hung
    case "unsettable"?: throw Failure(.valueNotSettable, "the app refused the value")
    default: throw Failure(.actionNotSupported, "the app refused the action")
    }
  }

  @discardableResult
  func ask(_ call: String, _ args: Packable?...) -> Value {
    send(call, args)["result"] ?? .null
  }

  private func send(_ call: String, _ args: [Packable?]) -> Value {
    let socket = idle.with { $0.popLast() } ?? connect()
    defer { idle.with { $0.append(socket) } }
    return exchange(record(["call": call, "args": args.map { $0?.packed ?? .null }]), over: socket)
  }

  private func connect() -> Socket {
    guard let socket = try? Socket.connected(to: path) else { exit(0) }
    return socket
  }

  private func exchange(_ message: Value, over socket: Socket) -> Value {
    guard let frame = try? Framing.encode(message), socket.send(frame),
      let reply = try? Framing.next(from: socket.receive)
    else { exit(0) }
    return reply
  }
}

extension Value {
  var text: String? {
    if case .text(let text) = self { return text }
    return nil
  }

  var number: Double? { try? Arguments(self, at: "").number() }
  var int: Int? { number.map { Int($0) } }
  var isTrue: Bool { self == .flag(true) }
  var spot: Spot? { try? Arguments(self, at: "").spot() }
  var box: Box? { try? Arguments(self, at: "").box() }

  var items: [Value] {
    if case .list(let items) = self { return items }
    return []
  }

  var fields: [String: Value] {
    if case .map(let fields) = self { return fields }
    return [:]
  }

  var bytes: [UInt8] {
    if case .bytes(let bytes) = self { return bytes }
    return []
  }
}
