/// Accessibility counts UTF-16 units, and the protocol counts code points. An offset past an end is that end.
extension String {
  func codePoints(inFirst units: Int) -> Int {
    var left = units
    var count = 0
    for scalar in unicodeScalars {
      left -= UTF16.width(scalar)
      if left < 0 { break }
      count += 1
    }
    return count
  }

  func units(inFirst codePoints: Int) -> Int {
    unicodeScalars.prefix(Swift.max(0, codePoints)).reduce(0) { $0 + UTF16.width($1) }
  }

  func codePoints(from start: Int = 0, count: Int) -> String {
    utf8.count <= count && start == 0
      ? self : String(String.UnicodeScalarView(unicodeScalars.dropFirst(start).prefix(count)))
  }

  /// At most `most` code points around `caret`, and where they start if they are not all.
  func excerpt(around caret: Int, most: Int) -> (text: String, start: Int?) {
    let length = unicodeScalars.count
    if length <= most { return (self, nil) }
    let start = Swift.max(0, Swift.min(caret - most / 2, length - most))
    return (codePoints(from: start, count: most), start)
  }
}
