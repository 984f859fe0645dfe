import { click, fill, menu, type Folder, type Job } from "./job.ts";
import { mailFolder } from "./profiles.ts";

const message = (subject: string, body: string) =>
  `From - Mon Jan  4 10:00:00 2021\nFrom: shop@example.invalid\nTo: me@example.invalid\nSubject: ${subject}\n` +
  `Message-ID: <${subject}@example.invalid>\nDate: Mon, 4 Jan 2021 10:00:00 +0000\n\n${body}\n\n`;

const given = ({ desktop }: Folder) =>
  desktop.write(
    `${mailFolder}/Inbox`,
    message("Offer", "It costs 99 euros.") + message("Invoice", "You owe 42 euros."),
  );

export const mail: Record<string, Job> = {
  "mail-draft": {
    app: "Thunderbird",
    does: "Write a message and keep it as a draft",
    given,
    async work(model) {
      await model.open();
      const opened = await model.showing("Subject", model.call("click", { name: "New Message" }));
      const window = Number(/window=(\d+)/.exec(opened)?.[1]) || undefined;
      await model.steps(
        ...[
          fill("To", "office@example.invalid"),
          fill("Subject", "Friday"),
          fill("Message body", "The meeting has moved.", "document"),
          menu("File", "Save As", "Draft"),
        ].map(([tool, args]): [string, typeof args] => [tool, { ...args, window }]),
      );
    },
    done: (folder) =>
      /^To: office@example.invalid$.*^Subject: Friday$.*^The meeting has moved\.$/ms.test(
        folder.read(`../${mailFolder}/Drafts`),
      ),
  },
  "mail-read": {
    app: "Thunderbird",
    does: "Find what an invoice asks for",
    given,
    async work(model) {
      await model.open();
      await model.showing("Inbox", model.call("click", { name: "Post", role: "treeitem", count: 2 }));
      await model.showing("shop@", model.steps(click("Inbox")));
      return /(\d+) euros/.exec(await model.showing("You owe", model.steps(click("Invoice"))))?.[1];
    },
    done: (_, answer) => answer === "42",
  },
};
