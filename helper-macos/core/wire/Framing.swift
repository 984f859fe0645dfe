/// The stream can no longer be trusted, so its connection closes.
struct BrokenFrame: Error, CustomStringConvertible {
  let description: String

  init(_ fault: String) {
    description = "a frame \(fault)"
  }
}

/// Frames on the socket: a 4-byte big-endian length and one msgpack map.
enum Framing {
  static let maxBytes = 32 * 1024 * 1024

  static func encode(_ message: Value) throws -> [UInt8] {
    var packer = Packer()
    packer.write(message)
    guard packer.bytes.count <= maxBytes else {
      throw Failure(.protocolError, "the reply is longer than a frame's \(maxBytes) bytes")
    }
    return withUnsafeBytes(of: UInt32(packer.bytes.count).bigEndian) { Array($0) } + packer.bytes
  }

  /// The next message, or nil once the stream has ended between two frames. `receive` gives up to that many bytes, and
  /// none at the end.
  static func next(from receive: (Int) -> [UInt8]) throws -> Value? {
    func exactly(_ count: Int, after start: [UInt8] = []) throws -> [UInt8] {
      var bytes = start
      while bytes.count < count {
        let more = receive(count - bytes.count)
        if more.isEmpty { throw BrokenFrame("was cut short") }
        bytes += more
      }
      return bytes
    }

    let first = receive(4)
    if first.isEmpty { return nil }
    let length: Int = try exactly(4, after: first).reduce(0) { $0 << 8 | Int($1) }
    guard length <= maxBytes else { throw BrokenFrame("of \(length) bytes is too long") }
    let message = try Unpacker.unpack(exactly(length))
    guard case .map = message else { throw BrokenFrame("is not a map") }
    return message
  }
}
