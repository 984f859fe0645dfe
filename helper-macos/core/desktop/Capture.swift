/// Chooses what an image shows and how large it is, and shrinks it until it fits.
func capture(_ window: Window, popups: [Surface], camera: Camera, args: Arguments) throws -> Value {
  let format: ImageFormat = try args["format"].choice()
  let (maxSize, maxBytes) = (try args["maxSize"].count(), try args["maxBytes"].count())
  guard window.surface.isOnScreen || window.isElsewhere else {
    throw Failure(.screenshotFailed, "the window is minimized")
  }
  var area = popups.reduce(window.frame) { $0.union($1.frame) }
  if var region = try args["region"].given?.box() {
    (region.x, region.y) = (window.frame.x + region.x, window.frame.y + region.y)
    guard let shown = area.overlap(region) else { throw Failure(.invalidArgument, "the region is outside the window") }
    area = shown
  }
  guard !area.isEmpty else { throw Failure(.screenshotFailed, "the window has no size") }

  let photo = try camera.photograph([window.surface] + popups.reversed())
  var scale = min(photo.scale, Double(maxSize) / max(area.width, area.height))
  var quality = 0.85
  while true {
    let (width, height) = (max(1, whole(area.width * scale)), max(1, whole(area.height * scale)))
    let data = try photo.encode(area, width: width, height: height, format: format, quality: quality)
    if data.count <= maxBytes {
      return record(["data": Value.bytes(data), "width": width, "height": height, "area": area.within(window.frame)])
    }
    guard max(width, height) > 16 else { throw Failure(.screenshotFailed, "no image fits in \(maxBytes) bytes") }
    // Text stays legible longer at a lower quality than at a smaller size.
    if format == .jpeg && quality > 0.6 {
      quality = 0.55
    } else {
      scale *= min(0.9, (Double(maxBytes) / Double(data.count)).squareRoot())
    }
  }
}
