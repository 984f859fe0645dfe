/// Tables and outlines, read a few rows at a time, since listing all of a long one stalls its app.
extension Part {
  func tableSize() throws -> (rows: Int, columns: Int)? {
    let rows = try node.count("AXRows")
    let columns = try node.count("AXColumns")
    return rows == 0 && columns == 0 ? nil : (rows, max(columns, 1))
  }

  /// The header and the rows in view. Nil if the app does not tell which those are.
  func tableInView() throws -> (nodes: [Node], isPartial: Bool)? {
    let facts = try node.read(["AXHeader", "AXVisibleRows"])
    let rows = facts["AXVisibleRows"].nodes
    // A web table's header is its first row over again.
    let header = isOnWeb ? nil : facts["AXHeader"]?.node
    let total = try node.count("AXRows")
    if rows.isEmpty && (isOnWeb || facts["AXVisibleRows"] == nil) { return nil }
    return ((header.map { [$0] } ?? []) + rows, rows.count < total)
  }

  func block(row: Int, column: Int, rows: Int, columns: Int) throws -> Value {
    let texts = { (cells: [Part]) in try cells.dropFirst(column).prefix(columns).map { try $0.name() } }
    return record([
      "headers": try texts(headers()),
      "rows": try self.rows(from: row, count: rows).map { try texts($0.children()) },
    ])
  }

  func cell(row: Int, column: Int) throws -> Part {
    guard let cell = try rows(from: row, count: 1).first?.children().first(where: { $0.column == column }) else {
      throw Failure(.elementNotFound, "the table has no such cell")
    }
    return cell
  }

  private func rows(from start: Int, count: Int) throws -> [Part] {
    guard isTable, !isWithheld else { throw Failure(.actionNotSupported, "the element is not a table") }
    let count = min(count, try node.count("AXRows") - start)
    return count > 0 ? try children(node.items("AXRows", from: start, count: count)) : []
  }

  private func headers() throws -> [Part] {
    let facts = try node.read(["AXHeader", "AXColumnHeaderUIElements"])
    let listed = facts["AXColumnHeaderUIElements"].nodes
    if isOnWeb && !listed.isEmpty { return try children(listed) }
    return try facts["AXHeader"]?.node.flatMap { try child($0, at: 0) }?.children() ?? []
  }
}
