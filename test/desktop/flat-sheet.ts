// A spreadsheet as one file of XML, which a test can write and read.
import { readFileSync } from "node:fs";

export function flatSheet(rows) {
  const cell = (text) => `<table:table-cell office:value-type="string"><text:p>${text}</text:p></table:table-cell>`;
  const spaces = ["office", "table", "text"].map(
    (name) => `xmlns:${name}="urn:oasis:names:tc:opendocument:xmlns:${name}:1.0"`,
  );
  const body = rows.map((row) => `<table:table-row>${row.map(cell).join("")}</table:table-row>`).join("");
  return `<?xml version="1.0" encoding="UTF-8"?>\n<office:document ${spaces.join(" ")} office:version="1.2" office:mimetype="application/vnd.oasis.opendocument.spreadsheet"><office:body><office:spreadsheet><table:table table:name="Stock">${body}</table:table></office:spreadsheet></office:body></office:document>`;
}

/** The texts of each row, without its empty cells. */
export const filledCells = (path) =>
  readFileSync(path, "utf8")
    .split("<table:table-row")
    .slice(1)
    .map((row) => [...row.matchAll(/<text:p>(.*?)<\/text:p>/g)].map(([, text]) => text.replaceAll("&quot;", '"')));
