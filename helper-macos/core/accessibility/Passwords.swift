import Foundation

/// Bullets, and the private character that AppKit's secure fields report.
private let masks: Set<Unicode.Scalar> = ["•", "●", "\u{f79a}"]
private let asksForSecret = "pass(word|phrase|code|wort)|mot de passe|contraseña|\\bPIN\\b"

/// Whether an element hides what is typed into it. Not every such field has the secure subrole.
func hidesText(_ facts: [String: Attribute]) -> Bool {
  let role = facts["AXRole"]?.text
  if role == "AXSecureTextField" || facts["AXSubrole"]?.text == "AXSecureTextField" { return true }
  guard role == "AXTextField" else { return false }
  let value = (facts["AXValue"]?.text ?? "").unicodeScalars
  if !value.isEmpty && value.allSatisfy(masks.contains) { return true }
  let words = ["AXRoleDescription", "AXTitle", "AXDescription", "AXPlaceholderValue"].compactMap { facts[$0]?.text }
  let pattern = "secure text|\(asksForSecret)"
  return words.contains { $0.range(of: pattern, options: [.regularExpression, .caseInsensitive]) != nil }
}

/// A browser makes a name from an element's content, a password field's bullets included.
func withoutMasks(_ name: String) -> String {
  guard name.unicodeScalars.contains(where: masks.contains) else { return name }
  return name.replacingOccurrences(of: "[•●\u{f79a}]{2,}", with: "", options: .regularExpression)
}
