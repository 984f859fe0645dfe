import AppKit
import ScreenCaptureKit

final class ScreenCamera: Camera {
  private static let patienceMs = 5000.0

  func photograph(_ surfaces: [Surface]) throws -> Photo {
    let content: SCShareableContent = try Self.result { finish in
      SCShareableContent.getExcludingDesktopWindows(true, onScreenWindowsOnly: false) { finish($0, $1) }
    }
    var picture = Picture(layers: [], scale: 1)
    for surface in surfaces {
      guard let window = content.windows.first(where: { Int($0.windowID) == surface.id }) else {
        // A popup may have closed meanwhile.
        if picture.layers.isEmpty { throw Failure(.screenshotFailed, "the system does not share this window") }
        continue
      }
      let filter = SCContentFilter(desktopIndependentWindow: window)
      let scale = Double(filter.pointPixelScale)
      let configuration = Self.configuration(for: surface.frame, scale: scale)
      let image: CGImage = try Self.result { finish in
        SCScreenshotManager.captureImage(contentFilter: filter, configuration: configuration) { finish($0, $1) }
      }
      picture.layers.append((surface.frame, image))
      picture.scale = max(picture.scale, scale)
    }
    return picture
  }

  private static func configuration(for frame: Box, scale: Double) -> SCStreamConfiguration {
    let configuration = SCStreamConfiguration()
    configuration.width = max(1, whole(frame.width * scale))
    configuration.height = max(1, whole(frame.height * scale))
    configuration.showsCursor = false
    configuration.ignoreShadowsSingleWindow = true
    configuration.ignoreGlobalClipSingleWindow = true
    // A child window would change what the image spans. By name, since the SDK of macOS 14.0 lacks the property.
    if configuration.responds(to: NSSelectorFromString("setIncludeChildWindows:")) {
      configuration.setValue(false, forKey: "includeChildWindows")
    }
    return configuration
  }

  private static func result<Outcome>(_ start: (@escaping (Outcome?, Error?) -> Void) -> Void) throws -> Outcome {
    let answer: (Outcome?, Error?)? = awaiting(ms: patienceMs) { finish in start { finish(($0, $1)) } }
    if let outcome = answer?.0 { return outcome }
    throw Failure(.screenshotFailed, answer?.1?.localizedDescription ?? "ScreenCaptureKit does not answer")
  }
}

private struct Picture: Photo {
  var layers: [(frame: Box, image: CGImage)]
  var scale: Double

  func encode(_ area: Box, width: Int, height: Int, format: ImageFormat, quality: Double) throws -> [UInt8] {
    let failure = Failure(.screenshotFailed, "the image could not be made")
    guard let space = CGColorSpace(name: CGColorSpace.sRGB),
      let context = CGContext(
        data: nil, width: width, height: height, bitsPerComponent: 8, bytesPerRow: 0, space: space,
        bitmapInfo: CGImageAlphaInfo.noneSkipLast.rawValue)
    else { throw failure }
    context.interpolationQuality = .high
    context.setFillColor(gray: 0.5, alpha: 1)
    context.fill(CGRect(x: 0, y: 0, width: width, height: height))
    for layer in layers {
      context.draw(layer.image, in: layer.frame.drawn(showing: area, width: width, height: height).rect)
    }
    let type: NSBitmapImageRep.FileType = format == .png ? .png : .jpeg
    guard let image = context.makeImage(),
      let data = NSBitmapImageRep(cgImage: image).representation(using: type, properties: [.compressionFactor: quality])
    else { throw failure }
    return Array(data)
  }
}
