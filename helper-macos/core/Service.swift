import Foundation

/// The socket, its clients, the relay between them, and when to leave.
final class Service {
  private static let lingerMs = 5000.0

  private let path: String
  private let programs: Programs
  private let clients = Guarded<Set<Client>>([])
  private let lingering = Guarded<Alarm?>(nil)
  private let isLeaving = Guarded(false)
  private let leaving = DispatchSemaphore(value: 0)
  private let work = DispatchGroup()

  init(path: String, programs: Programs) {
    self.path = path
    self.programs = programs
  }

  func leave() {
    isLeaving.value = true
    leaving.signal()
  }

  /// False if another client is connected.
  func retire(for client: Client) -> Bool {
    let alone = clients.value == [client]
    // The reply still goes out, since leaving waits for the requests that are running.
    if alone { leave() }
    return alone
  }

  func relay(_ message: String?, from sender: Client, to number: Int? = nil) {
    sender.hasRelayed.value = true
    let event = record(["event": "relay", "from": sender.number, "message": message])
    for client in clients.value where number.map({ $0 == client.number }) ?? (client != sender) { client.notify(event) }
  }

  /// Returns when it is time to leave, and the clients' requests have let go of what they held.
  func run(perform: @escaping Client.Perform, left: @escaping (Client) -> Void, ending: () -> Void) throws {
    let listener = try Socket.listening(at: path)
    linger()
    onNewThread {
      for number in 1... {
        do {
          try self.admit(listener.accepted(), number, perform, left)
        } catch {
          report("\(error)")
          Thread.sleep(forTimeInterval: 0.1)
        }
      }
    }
    leaving.wait()
    unlink(path)
    ending()
    _ = work.wait(timeout: .after(ms: 1000))
    for client in clients.value { client.close() }
    let deadline = nowMs() + 1000
    while !clients.value.isEmpty && nowMs() < deadline { Thread.sleep(forTimeInterval: 0.002) }
  }

  private func admit(
    _ socket: Socket, _ number: Int, _ perform: @escaping Client.Perform, _ left: @escaping (Client) -> Void
  ) throws {
    guard let peer = programs.peer(of: socket.descriptor), peer.uid == getuid() else {
      throw Failure(.permissionDenied, "refused a connection that is not this user's")
    }
    if isLeaving.value { return }
    let client = Client(socket: socket, number: number, pid: peer.pid)
    clients.with { _ = $0.insert(client) }
    onNewThread {
      client.serve(perform, work: self.work)
      left(client)
      self.clients.with { _ = $0.remove(client) }
      if client.hasRelayed.value { self.relay(nil, from: client) }
      self.linger()
    }
  }

  private func linger() {
    lingering.value = Alarm(ms: Self.lingerMs) { if self.clients.value.isEmpty { self.leave() } }
  }
}
