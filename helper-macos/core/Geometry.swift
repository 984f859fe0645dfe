// Everything is measured in points, from the top left of the main display or of a window, as accessibility and the
// window server do. Points keep their size when a window moves between displays; only an image has pixels.

/// Apps report infinite and undefined frames, on which a conversion to an integer would trap.
func whole(_ number: Double) -> Int {
  number.isNaN ? 0 : Int(min(max(number, -1e9), 1e9).rounded())
}

struct Spot: Equatable, Packable {
  var x: Double
  var y: Double

  var packed: Value { record(["x": whole(x), "y": whole(y)]) }

  func distance(to other: Spot) -> Double {
    let (dx, dy) = (x - other.x, y - other.y)
    return (dx * dx + dy * dy).squareRoot()
  }
}

struct Box: Equatable, Packable {
  var x: Double
  var y: Double
  var width: Double
  var height: Double

  var right: Double { x + width }
  var bottom: Double { y + height }
  var middle: Spot { Spot(x: x + width / 2, y: y + height / 2) }
  var isEmpty: Bool { !(width > 0 && height > 0) }
  var packed: Value { record(["x": whole(x), "y": whole(y), "width": whole(width), "height": whole(height)]) }

  func contains(_ spot: Spot) -> Bool {
    spot.x >= x && spot.x < right && spot.y >= y && spot.y < bottom
  }

  func overlap(_ other: Box) -> Box? {
    let (left, top) = (max(x, other.x), max(y, other.y))
    let both = Box(x: left, y: top, width: min(right, other.right) - left, height: min(bottom, other.bottom) - top)
    return both.isEmpty ? nil : both
  }

  func union(_ other: Box) -> Box {
    let (left, top) = (min(x, other.x), min(y, other.y))
    return Box(x: left, y: top, width: max(right, other.right) - left, height: max(bottom, other.bottom) - top)
  }

  func grown(by margin: Double) -> Box {
    Box(x: x - margin, y: y - margin, width: width + 2 * margin, height: height + 2 * margin)
  }

  func isNear(_ other: Box) -> Bool {
    max(abs(x - other.x), abs(y - other.y), abs(right - other.right), abs(bottom - other.bottom)) <= 1
  }

  /// Measured from the top left of `frame`.
  func within(_ frame: Box) -> Box {
    Box(x: x - frame.x, y: y - frame.y, width: width, height: height)
  }

  /// Where a spot that is measured from this box's top left is.
  func onScreen(_ spot: Spot) -> Spot {
    Spot(x: x + spot.x, y: y + spot.y)
  }

  /// To and from AppKit and bitmaps, which measure upwards from the bottom of something that high.
  func flipped(in total: Double) -> Box {
    Box(x: x, y: total - bottom, width: width, height: height)
  }

  /// Where it is drawn in a bitmap that shows `area`.
  func drawn(showing area: Box, width pixelsWide: Int, height pixelsHigh: Int) -> Box {
    let (across, down) = (Double(pixelsWide) / area.width, Double(pixelsHigh) / area.height)
    let local = within(area).flipped(in: area.height)
    return Box(x: local.x * across, y: local.y * down, width: width * across, height: height * down)
  }
}
