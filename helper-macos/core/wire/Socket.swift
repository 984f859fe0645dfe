import Foundation

struct SystemError: Error, CustomStringConvertible {
  let description: String

  init(_ attempt: String) {
    description = "cannot \(attempt): \(String(cString: strerror(errno)))"
  }
}

/// A blocking Unix socket. Its descriptor closes with its last reference, so no thread ever uses a recycled one.
final class Socket {
  let descriptor: Int32

  private init(_ descriptor: Int32) throws {
    guard descriptor >= 0 else { throw SystemError("make a socket") }
    self.descriptor = descriptor
    _ = fcntl(descriptor, F_SETFD, FD_CLOEXEC)
  }

  deinit {
    close(descriptor)
  }

  static func listening(at path: String) throws -> Socket {
    let made = try Socket(socket(AF_UNIX, stream, 0))
    unlink(path)
    guard try withAddress(path, { bind(made.descriptor, $0, $1) }) == 0, chmod(path, 0o600) == 0,
      listen(made.descriptor, 64) == 0
    else { throw SystemError("listen at \(path)") }
    return made
  }

  /// Nil if nothing listens there.
  static func connected(to path: String) throws -> Socket? {
    let made = try Socket(socket(AF_UNIX, stream, 0))
    return try withAddress(path) { connect(made.descriptor, $0, $1) } == 0 ? made : nil
  }

  func accepted() throws -> Socket {
    try Socket(accept(descriptor, nil, nil))
  }

  /// Up to that many bytes, and none once the stream has ended or broken.
  func receive(_ most: Int) -> [UInt8] {
    var buffer = [UInt8](repeating: 0, count: min(most, 1 << 16))
    while true {
      let count = buffer.withUnsafeMutableBytes { read(descriptor, $0.baseAddress, $0.count) }
      if count >= 0 || errno != EINTR { return Array(buffer.prefix(max(count, 0))) }
    }
  }

  /// False if the stream has broken.
  func send(_ bytes: [UInt8]) -> Bool {
    var rest = bytes[...]
    while !rest.isEmpty {
      let count = rest.withUnsafeBytes { write(descriptor, $0.baseAddress, $0.count) }
      if count < 0 && errno != EINTR { return false }
      rest = rest.dropFirst(max(count, 0))
    }
    return true
  }

  /// Also wakes whoever is reading or writing.
  func hangUp() {
    shutdown(descriptor, Int32(SHUT_RDWR))
  }
}

#if os(Linux)
  private let stream = Int32(SOCK_STREAM.rawValue)
#else
  private let stream = SOCK_STREAM
#endif

private func withAddress(_ path: String, _ call: (UnsafePointer<sockaddr>, socklen_t) -> Int32) throws -> Int32 {
  var address = sockaddr_un()
  address.sun_family = sa_family_t(AF_UNIX)
  guard path.utf8.count < MemoryLayout.size(ofValue: address.sun_path) else {
    throw Failure(.unavailable, "the socket's path is too long: \(path)")
  }
  withUnsafeMutableBytes(of: &address.sun_path) { $0.copyBytes(from: path.utf8) }
  return withUnsafePointer(to: &address) { pointer in
    pointer.withMemoryRebound(to: sockaddr.self, capacity: 1) { call($0, socklen_t(MemoryLayout<sockaddr_un>.size)) }
  }
}
