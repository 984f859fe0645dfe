export const limits = {
  textBytes: 1024 * 1024,
  /** Of one MCP message. JSON can take six bytes for one of text. */
  messageBytes: 8 * 1024 * 1024,
  messageValues: 10_000,
  keystrokes: 8000,
  resultCharacters: 20_000,
  waitMs: 60_000,
  steps: 20,
  imageBytes: 700_000, // Under 1 MB as base64 too.
  /** Of a name or value in an element's line. */
  lineCharacters: 600,
  elementsInView: 3000,
  elementsSearched: 30_000,
  cellsSearched: 100_000,
  cellsSet: 5000,
  documentCharacters: 8_000_000,
};
