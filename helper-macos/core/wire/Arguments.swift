/// A part of a request, and where in it. Reading it as what it is not fails, and names that place.
struct Arguments {
  private let value: Value?
  private let place: String

  init(_ value: Value?, at place: String) {
    self.value = value
    self.place = place
  }

  subscript(key: String) -> Arguments { Arguments(value?[key], at: "\(place).\(key)") }

  /// Nil for an optional key that was left out.
  var given: Arguments? { value == nil ? nil : self }

  /// No larger than JavaScript's integers, so that no sum of a few of them overflows.
  func number() throws -> Double {
    var number = Double.nan
    if case .int(let int)? = value { number = Double(int) }
    if case .number(let double)? = value { number = double }
    guard abs(number) <= 0x1p53 else { throw refusal("a number") }
    return number
  }

  func int() throws -> Int {
    guard let int = Int(exactly: try number()) else { throw refusal("an integer") }
    return int
  }

  func count() throws -> Int {
    guard try int() >= 0 else { throw refusal("an integer from 0 up") }
    return try int()
  }

  func time() throws -> Double {
    guard try number() >= 0 else { throw refusal("a number from 0 up") }
    return try number()
  }

  func text() throws -> String {
    guard case .text(let text)? = value else { throw refusal("a string") }
    return text
  }

  func flag() throws -> Bool {
    guard case .flag(let flag)? = value else { throw refusal("true or false") }
    return flag
  }

  func choice<Choice: RawRepresentable & CaseIterable>() throws -> Choice where Choice.RawValue == String {
    if case .text(let text)? = value, let choice = Choice(rawValue: text) { return choice }
    throw refusal("one of \(Choice.allCases.map { $0.rawValue }.joined(separator: ", "))")
  }

  func list() throws -> [Arguments] {
    guard case .list(let items)? = value else { throw refusal("a list") }
    return items.enumerated().map { Arguments($0.element, at: "\(place)[\($0.offset)]") }
  }

  func fields() throws -> [String: Arguments] {
    guard case .map(let fields)? = value else { throw refusal("a map") }
    return fields.mapValues { Arguments($0, at: "each of \(place)") }
  }

  func spot() throws -> Spot {
    try Spot(x: self["x"].number(), y: self["y"].number())
  }

  func box() throws -> Box {
    try Box(
      x: self["x"].number(), y: self["y"].number(), width: self["width"].number(), height: self["height"].number())
  }

  func refusal(_ wanted: String) -> Failure {
    Failure(.protocolError, "\(place) must be \(wanted)")
  }
}
