/// Writes msgpack. The helper builds with no network, so it can take no library for this.
struct Packer {
  private(set) var bytes: [UInt8] = []

  mutating func write(_ value: Value) {
    switch value {
    case .null:
      bytes.append(0xc0)
    case .flag(let flag):
      bytes.append(flag ? 0xc3 : 0xc2)
    case .int(let int) where (-32..<128).contains(int):
      bytes.append(UInt8(truncatingIfNeeded: int))
    case .int(let int):
      if let short = Int32(exactly: int) { put(0xd2, short) } else { put(0xd3, Int64(int)) }
    case .number(let number):
      put(0xcb, number.bitPattern)
    case .text(let text):
      head(text.utf8.count, short: 0xa0, below: 32, long: 0xdb)
      bytes.append(contentsOf: text.utf8)
    case .bytes(let content):
      put(0xc6, UInt32(content.count))
      bytes.append(contentsOf: content)
    case .list(let items):
      head(items.count, short: 0x90, below: 16, long: 0xdd)
      for item in items { write(item) }
    case .map(let fields):
      head(fields.count, short: 0x80, below: 16, long: 0xdf)
      for (key, field) in fields {
        write(.text(key))
        write(field)
      }
    }
  }

  private mutating func head(_ count: Int, short: UInt8, below: Int, long: UInt8) {
    if count < below { bytes.append(short | UInt8(count)) } else { put(long, UInt32(count)) }
  }

  private mutating func put<Integer: FixedWidthInteger>(_ tag: UInt8, _ integer: Integer) {
    bytes.append(tag)
    withUnsafeBytes(of: integer.bigEndian) { bytes.append(contentsOf: $0) }
  }
}
