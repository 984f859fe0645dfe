/// Plain data, as msgpack carries it.
enum Value: Equatable {
  case null
  case flag(Bool)
  case int(Int)
  case number(Double)
  case text(String)
  case bytes([UInt8])
  case list([Value])
  case map([String: Value])

  subscript(key: String) -> Value? {
    if case .map(let fields) = self { return fields[key] }
    return nil
  }
}

protocol Packable {
  var packed: Value { get }
}

/// A map without the keys that have no value, since the protocol leaves an optional key out.
func record(_ fields: [String: Packable?]) -> Value {
  .map(fields.compactMapValues { $0?.packed })
}

/// For a flag that is left out unless it is set.
func ifSet(_ flag: Bool) -> Bool? { flag ? true : nil }

extension Value: Packable {
  var packed: Value { self }
}

extension Bool: Packable {
  var packed: Value { .flag(self) }
}

extension Int: Packable {
  var packed: Value { .int(self) }
}

extension Double: Packable {
  var packed: Value { .number(self) }
}

extension String: Packable {
  var packed: Value { .text(self) }
}

extension Array: Packable where Element: Packable {
  var packed: Value { .list(map { $0.packed }) }
}
