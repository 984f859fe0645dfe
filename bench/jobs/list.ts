import { editors } from "./editors.ts";
import { versions } from "./git.ts";
import type { Job } from "./job.ts";
import { mail } from "./mail.ts";
import { media } from "./media.ts";
import { office } from "./office.ts";
import { pictures } from "./pictures.ts";
import { sundries } from "./sundries.ts";

export const jobs: Record<string, Job> = {
  ...pictures,
  ...office,
  ...editors,
  ...mail,
  ...versions,
  ...sundries,
  ...media,
};
