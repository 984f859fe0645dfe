import { click, fill, type Job } from "./job.ts";

export const media: Record<string, Job> = {
  "vlc-playlist": {
    app: "VLC media player",
    does: "Play a sound and save it in a playlist",
    unprivileged: true,
    given: (folder) =>
      folder.imaging(
        'import wave; w = wave.open("song.wav", "w"); w.setparams((1, 1, 8000, 0, "NONE", "")); w.writeframes(bytes(2_400_000))',
      ),
    async work(model, folder) {
      await model.open("song.wav");
      await model.showing("File name", model.menu("Media", "Save Playlist to File"));
      await model.steps(fill("File name", `${folder}/evening.xspf`), click("Save"));
    },
    done: (folder) => /<location>file:.*\/work\/song\.wav</.test(folder.read("evening.xspf")),
  },
  "vlc-setting": {
    app: "VLC media player",
    does: "Turn a preference on",
    unprivileged: true,
    async work(model) {
      await model.open();
      await model.showing("Allow only one instance", model.menu("Tools", "Preferences"));
      await model.steps(fill("Allow only one instance", "true"), click("Save"));
    },
    done: (folder) => /^one-instance=1$/m.test(folder.read("../.config/vlc/vlcrc")),
  },
};
