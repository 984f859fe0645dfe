// The primitives of server/helper/primitives.ts. All of an action's steps are read before the first one runs.

enum Modifier: String, CaseIterable {
  case ctrl, alt, shift, meta
}

enum Button: String, CaseIterable {
  case left, right, middle
}

enum WindowAction: String, CaseIterable {
  case focus, move, resize, minimize, maximize, restore, close
}

struct PartialBox {
  private let sides: [Double?]

  init(_ bounds: Arguments) throws {
    sides = try ["x", "y", "width", "height"].map { try bounds[$0].given?.number() }
  }

  func over(_ box: Box) -> Box {
    Box(x: sides[0] ?? box.x, y: sides[1] ?? box.y, width: sides[2] ?? box.width, height: sides[3] ?? box.height)
  }
}

struct Chord {
  let key: String
  let modifiers: Set<Modifier>
}

enum Edit {
  case action(String)
  case focus, select, reveal
  case setText(String)
  case insertText(String)
  case selectText(start: Int, end: Int)
  case setNumber(Double)
}

enum Step {
  case edit(handle: String, Edit)
  case attend
  case move(Spot)
  case click(Spot, Button, count: Int, Set<Modifier>)
  case drag(from: Spot, to: Spot, window: Int)
  case wheel(Spot, dx: Int, dy: Int, Set<Modifier>)
  case key(Chord)
  case type(String)
  case paste(String, Chord)
  case window(WindowAction, PartialBox)

  init(_ step: Arguments) throws {
    let held = { Set<Modifier>(try step["modifiers"].list().map { try $0.choice() }) }
    let chord = { try Chord(key: step["key"].text(), modifiers: held()) }
    let edit = { (edit: Edit) in Step.edit(handle: try step["handle"].text(), edit) }
    switch try step["do"].text() {
    case "action": self = try edit(.action(step["action"].text()))
    case "focus": self = try edit(.focus)
    case "select": self = try edit(.select)
    case "reveal": self = try edit(.reveal)
    case "setText": self = try edit(.setText(step["text"].text()))
    case "insertText": self = try edit(.insertText(step["text"].text()))
    case "selectText": self = try edit(.selectText(start: step["start"].int(), end: step["end"].int()))
    case "setNumber": self = try edit(.setNumber(step["value"].number()))
    case "attend": self = .attend
    case "move": self = try .move(step["to"].spot())
    case "click": self = try .click(step["at"].spot(), step["button"].choice(), count: step["count"].count(), held())
    case "drag": self = try .drag(from: step["from"].spot(), to: step["to"].spot(), window: step["toWindow"].int())
    case "wheel":
      let modifiers: Set<Modifier> = try step["modifiers"].given == nil ? [] : held()
      self = try .wheel(step["at"].spot(), dx: step["dx"].int(), dy: step["dy"].int(), modifiers)
    case "key": self = try .key(chord())
    case "type": self = try .type(step["text"].text())
    case "paste": self = try .paste(step["text"].text(), chord())
    case "window": self = try .window(step["action"].choice(), PartialBox(step["bounds"]))
    default: throw step["do"].refusal("a known step")
    }
  }

  /// It only leads up to the steps after it. If those send nothing, the action has not happened and can be retried.
  var prepares: Bool {
    switch self {
    case .attend, .edit(_, .focus), .edit(_, .reveal): return true
    default: return false
    }
  }
}
