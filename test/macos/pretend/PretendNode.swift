struct PretendNode: Node {
  let link: Link
  let id: Int
  let pid: Int
  let windowId: Int?

  var identity: AnyHashable { id }

  func read(_ names: [String]) throws -> [String: Attribute] {
    try link.attempt("read", id, names).fields.compactMapValues(attribute)
  }

  func read(_ name: String, of parameter: Attribute) throws -> Attribute? { try value(name) }
  func count(_ name: String) throws -> Int { try link.attempt("count", id, name).int ?? 0 }
  func actions() throws -> [String] { try link.attempt("actions", id).items.compactMap { $0.text } }
  func isSettable(_ name: String) throws -> Bool { try link.attempt("isSettable", id, name).isTrue }
  func set(_ name: String, to value: Attribute) throws { try link.attempt("set", id, name, plain(value)) }
  func perform(_ action: String, patienceMs: Double) throws { try link.attempt("perform", id, action, patienceMs) }

  func items(_ name: String, from start: Int, count: Int) throws -> [Node] {
    attribute(try link.attempt("items", id, name, start, count)).nodes
  }

  private func attribute(_ value: Value) -> Attribute? {
    if case .flag(let flag) = value { return .flag(flag) }
    if case .list(let items) = value { return .list(items.compactMap(attribute)) }
    if let text = value.text { return .text(text) }
    if let number = value.number { return .number(number) }
    if let spot = value.spot { return .spot(spot) }
    if let width = value["width"]?.number, let height = value["height"]?.number {
      return .size(width: width, height: height)
    }
    if let start = value["start"]?.int, let length = value["length"]?.int {
      return .range(start: start, length: length)
    }
    if let id = value["node"]?.int, let pid = value["pid"]?.int {
      return .node(PretendNode(link: link, id: id, pid: pid, windowId: value["window"]?.int))
    }
    return value == .null ? nil : .fields(value.fields.compactMapValues(attribute))
  }

  private func plain(_ attribute: Attribute) -> Value {
    switch attribute {
    case .flag(let flag): return .flag(flag)
    case .number(let number): return .number(number)
    case .text(let text): return .text(text)
    case .spot(let spot): return spot.packed
    case .size(let width, let height): return record(["width": width, "height": height])
    case .range(let start, let length): return record(["start": start, "length": length])
    case .node(let node): return (node as? PretendNode)?.id.packed ?? .null
    case .list(let items): return .list(items.map(plain))
    case .fields(let fields): return .map(fields.mapValues(plain))
    }
  }
}
