/// Reads msgpack, within limits that keep a frame from exhausting the stack or the memory.
struct Unpacker {
  static let deepest = 32
  static let mostValues = 1_000_000

  private let bytes: [UInt8]
  private var offset = 0
  private var values = 0

  private init(_ bytes: [UInt8]) {
    self.bytes = bytes
  }

  static func unpack(_ bytes: [UInt8]) throws -> Value {
    var unpacker = Unpacker(bytes)
    let value = try unpacker.read(depth: 0)
    guard unpacker.offset == bytes.count else { throw BrokenFrame("has bytes after its value") }
    return value
  }

  private mutating func read(depth: Int) throws -> Value {
    values += 1
    guard depth <= Self.deepest else { throw BrokenFrame("is nested too deeply") }
    guard values <= Self.mostValues else { throw BrokenFrame("holds too many values") }
    let tag = Int(try unsigned(1))
    switch tag {
    case 0x00...0x7f: return .int(tag)
    case 0x80...0x8f: return try map(tag - 0x80, depth)
    case 0x90...0x9f: return try list(tag - 0x90, depth)
    case 0xa0...0xbf: return try text(tag - 0xa0)
    case 0xc0: return .null
    case 0xc2, 0xc3: return .flag(tag == 0xc3)
    case 0xc4...0xc6: return .bytes(Array(try take(length(1 << (tag - 0xc4)))))
    case 0xca: return .number(Double(Float(bitPattern: UInt32(try unsigned(4)))))
    case 0xcb: return .number(Double(bitPattern: try unsigned(8)))
    case 0xcc...0xcf:
      let integer = try unsigned(1 << (tag - 0xcc))
      return Int(exactly: integer).map(Value.int) ?? .number(Double(integer))
    case 0xd0...0xd3:
      let size = 1 << (tag - 0xd0)
      let spare = 64 - 8 * size
      let raised = try unsigned(size) << spare
      return .int(Int(Int64(bitPattern: raised) >> spare))
    case 0xd9...0xdb: return try text(length(1 << (tag - 0xd9)))
    case 0xdc, 0xdd: return try list(length(2 << (tag - 0xdc)), depth)
    case 0xde, 0xdf: return try map(length(2 << (tag - 0xde)), depth)
    case 0xe0...0xff: return .int(tag - 0x100)
    default: throw BrokenFrame("is not plain msgpack")
    }
  }

  private mutating func take(_ count: Int) throws -> ArraySlice<UInt8> {
    guard count <= bytes.count - offset else { throw BrokenFrame("ends inside a value") }
    offset += count
    return bytes[(offset - count)..<offset]
  }

  private mutating func unsigned(_ size: Int) throws -> UInt64 {
    try take(size).reduce(0) { $0 << 8 | UInt64($1) }
  }

  private mutating func length(_ size: Int) throws -> Int {
    Int(try unsigned(size))
  }

  private mutating func text(_ count: Int) throws -> Value {
    .text(String(decoding: try take(count), as: UTF8.self))
  }

  private mutating func list(_ count: Int, _ depth: Int) throws -> Value {
    var items: [Value] = []
    for _ in 0..<count { items.append(try read(depth: depth + 1)) }
    return .list(items)
  }

  private mutating func map(_ count: Int, _ depth: Int) throws -> Value {
    var fields: [String: Value] = [:]
    for _ in 0..<count {
      guard case .text(let key) = try read(depth: depth + 1) else { throw BrokenFrame("has a key that is no string") }
      fields[key] = try read(depth: depth + 1)
    }
    return .map(fields)
  }
}
