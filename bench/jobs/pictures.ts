// GIMP is a GTK 2 app whose file formats are programs of their own. Inkscape is mostly a canvas.
import { click, fill, menu, save, type Folder, type Job } from "./job.ts";

const photo = (folder: Folder) =>
  folder.imaging('i = Image.new("RGB", (400, 300), "red"); i.paste("blue", (0, 0, 100, 300)); i.save("photo.png")');

/** A file that is still being written is no image yet. */
const holds = async (folder: Folder, name: string, condition: string) =>
  (await folder.imaging(`try: i = Image.open("${name}").convert("RGB"); print(${condition})\nexcept OSError: pass`)) ===
  "True";

const logo = (folder: Folder) => {
  const box = '<rect id="box" x="50" y="50" width="100" height="80" fill="#ff0000"/>';
  folder.write("logo.svg", `<svg xmlns="http://www.w3.org/2000/svg" width="400" height="300">${box}</svg>`);
};

export const pictures: Record<string, Job> = {
  "gimp-scale": {
    app: "GIMP",
    does: "Halve a photo and export it as JPEG",
    given: photo,
    async work(model) {
      await model.open("photo.png");
      await model.showing("Scale Image", model.menu("Image", "Scale Image"));
      await model.showing("Export Image", model.steps(fill("Width", "200"), click("Scale"), menu("File", "Export As")));
      await model.showing("Export Image as JPEG", model.steps(fill("Name", "small.jpg", "textbox"), click("Export")));
      await model.steps(fill("Quality", "70"), click("Export"));
    },
    done: (folder) => holds(folder, "small.jpg", "i.size == (200, 150)"),
  },
  "gimp-rotate": {
    app: "GIMP",
    does: "Turn a photo clockwise and overwrite it",
    given: photo,
    async work(model) {
      await model.open("photo.png");
      await model.steps(menu("Image", "Transform", "Rotate 90° clockwise"), menu("File", "Overwrite photo.png"));
    },
    done: (folder) => holds(folder, "photo.png", "i.size == (300, 400) and i.getpixel((150, 10)) == (0, 0, 255)"),
  },
  "inkscape-resize": {
    app: "Inkscape",
    does: "Widen a shape",
    given: logo,
    async work(model) {
      await model.open("logo.svg");
      await model.steps(click("Select All"), fill("Width of selection", "250"), save);
    },
    done: (folder) => /<rect[^>]*\swidth="250"/.test(folder.read("logo.svg")),
  },
  "inkscape-draw": {
    app: "Inkscape",
    does: "Draw an ellipse",
    given: logo,
    async work(model) {
      await model.open("logo.svg");
      await model.call("click", { name: "Create circles", screenshot: true });
      // A drag cannot end under the person's window.
      const stroke = { from: model.pixel(0.5, 0.5), to: model.pixel(0.6, 0.7), restore_window: true };
      await model.steps(["drag", stroke], save);
    },
    done: (folder) => /<ellipse[^>]*\srx="[1-9]\d/.test(folder.read("logo.svg")),
  },
  "inkscape-export": {
    app: "Inkscape",
    does: "Export a drawing as PNG",
    given: logo,
    async work(model) {
      await model.open("logo.svg");
      await model.showing("Filename", model.menu("File", "Export"));
      await model.call("click", { element: model.id(/button "Export"/) });
    },
    done: (folder) => holds(folder, "logo.png", "i.size == (400, 300) and i.getpixel((60, 60)) == (255, 0, 0)"),
  },
};
