import { click, fill, key, menu, save, select, type, type Folder, type Job } from "./job.ts";

/** Flat OpenDocument, which LibreOffice saves with no question and which reads as text. */
const flat = (name: string, kind: string, body: string) => (folder: Folder) => {
  const spaces = { office: "office", text: "text", table: "table", draw: "drawing", svg: "svg-compatible" };
  const declared = Object.entries(spaces).map(
    ([prefix, space]) => `xmlns:${prefix}="urn:oasis:names:tc:opendocument:xmlns:${space}:1.0"`,
  );
  const type = `office:version="1.3" office:mimetype="application/vnd.oasis.opendocument.${kind}"`;
  const content = `<office:body><office:${kind}>${body}</office:${kind}></office:body>`;
  folder.write(
    name,
    `<?xml version="1.0"?><office:document ${declared.join(" ")} ${type}>${content}</office:document>`,
  );
};

const paragraph = (text: string) => `<text:p>${text}</text:p>`;
const letter = flat("letter.fodt", "text", ["Dear all,", "the meeting is on Friday at noon."].map(paragraph).join(""));

const frame = 'svg:x="2cm" svg:y="2cm" svg:width="20cm" svg:height="3cm"';
const talk = flat(
  "talk.fodp",
  "presentation",
  `<draw:page><draw:frame ${frame}><draw:text-box>${paragraph("Plans for spring")}</draw:text-box></draw:frame></draw:page>`,
);

const costs = flat(
  "costs.fods",
  "spreadsheet",
  `<table:table>${Object.entries({ Rent: 900, Food: 310, Travel: 75 })
    .map(([item, cost]) => {
      const number = `<table:table-cell office:value-type="float" office:value="${String(cost)}"/>`;
      return `<table:table-row><table:table-cell>${paragraph(item)}</table:table-cell>${number}</table:table-row>`;
    })
    .join("")}</table:table>`,
);

export const office: Record<string, Job> = {
  "impress-reword": {
    app: "LibreOffice Impress",
    does: "Change a word on a slide",
    given: talk,
    async work(model) {
      await model.open("talk.fodp");
      await model.steps(select("spring"), type("autumn"), save);
    },
    done: (folder) => folder.read("talk.fodp").includes(paragraph("Plans for autumn")),
  },
  "impress-slide": {
    app: "LibreOffice Impress",
    does: "Add a slide with a title and two points",
    given: talk,
    async work(model) {
      await model.open("talk.fodp");
      await model.showing("Click to add Title", model.menu("Slide", "New Slide"));
      await model.steps(fill("Click to add Title", "Budget"), fill("Click to add Text", "Rent\nFood"), save);
    },
    done: (folder) =>
      /name="page2".*>Budget<.*<text:list-item>\s*<text:p>Rent<.*>Food</s.test(folder.read("talk.fodp")),
  },
  "writer-bold": {
    app: "LibreOffice Writer",
    does: "Make a word bold",
    given: letter,
    async work(model) {
      await model.open("letter.fodt");
      await model.steps(select("Friday"), key("Ctrl+B"), save);
    },
    done(folder) {
      const saved = folder.read("letter.fodt");
      const style = /is on <text:span text:style-name="(\w+)">Friday<\/text:span> at/.exec(saved)?.[1];
      return new RegExp(`style:name="${String(style)}"[^>]*>\\s*<[^>]*font-weight="bold"`).test(saved);
    },
  },
  "writer-pdf": {
    app: "LibreOffice Writer",
    does: "Export a letter as PDF",
    given: letter,
    async work(model, folder) {
      await model.open("letter.fodt");
      await model.showing("Name", model.call("click", { name: "Export Directly as PDF" }));
      await model.steps(fill("Name", `${folder}/sent.pdf`, "textbox"), click("Export", "button"));
    },
    done: (folder) => /^%PDF.*%%EOF/s.test(folder.read("sent.pdf")),
  },
  "calc-total": {
    app: "LibreOffice Calc",
    does: "Add a row with a total",
    given: costs,
    async work(model) {
      await model.open("costs.fods");
      await model.steps(fill("A4", "Total\t=SUM(B1:B3)", "cell"), save);
    },
    done: (folder) => />Total<.*formula="of:=SUM\(\[.B1:.B3\]\)"[^>]*value="1285"/s.test(folder.read("costs.fods")),
  },
  "calc-sort": {
    app: "LibreOffice Calc",
    does: "Sort a table by its second column",
    given: costs,
    async work(model) {
      await model.open("costs.fods");
      await model.steps(click("B1", "cell"), menu("Data", "Sort Ascending"), save);
    },
    done: (folder) => />Travel<.*>75<.*>Food<.*>310<.*>Rent<.*>900</s.test(folder.read("costs.fods")),
  },
};
