// The page.
import { render } from "preact";
import { useEffect, useState } from "preact/hooks";
import { providers, termsFor } from "../../policy/settings.ts";
import { appLists, type Calls, type Status } from "../shapes.ts";
import { Agents } from "./agents.tsx";
import { post, takeToken, wordsOf } from "./api.ts";
import { AppList } from "./app-lists.tsx";
import { LatestCalls } from "./calls.tsx";
import { useFeed } from "./feed.ts";
import { keepFocusNearby } from "./focus.ts";
import { CommandsContext, Section, useCommands, type Commands } from "./parts.tsx";
import { Readiness } from "./readiness.tsx";
import { Approval, Limits, Providers } from "./switches.tsx";
import { summaryOf } from "./words.ts";
import "./style.css";

const noticeMs = 5000;

function Brakes({ paused }: { paused: boolean }) {
  const { command } = useCommands();
  return (
    <div class="buttons">
      <button
        class={paused ? "primary solid" : undefined}
        onClick={() =>
          paused ? command("resume", {}, "Agents can work again.") : command("pause", {}, "Paused every agent.")
        }
      >
        {paused ? "Resume" : "Pause"}
      </button>
      <button
        class="danger solid"
        onClick={() => command("stop-all", {}, "Stopped every agent. Each now asks before every app.")}
      >
        Stop all
      </button>
    </div>
  );
}

function Sections({ status, calls }: { status: Status; calls: Calls }) {
  const { values: settings, path, problem } = status.settings;
  const on = settings && providers.filter((provider) => termsFor(settings, provider));
  return (
    <div class="columns">
      <div>
        <Agents status={status} />
        <Readiness dependsOn={JSON.stringify([status.paused, on, problem])} />
        <LatestCalls calls={calls} />
      </div>
      <div>
        {settings ? (
          <>
            <Providers settings={settings} />
            <Approval settings={settings} />
            {appLists.map((list) => (
              <AppList key={list} settings={settings} list={list} />
            ))}
            <Limits settings={settings} />
          </>
        ) : (
          <Section title="Settings">
            <p>Everything is off until you mend the file.</p>
            <p class="note bad">{problem}</p>
          </Section>
        )}
        <p class="muted foot">
          Changes take effect at once, and are saved in <code>{path}</code>
        </p>
      </div>
    </div>
  );
}

function Panel() {
  const { status, calls, failure, lost } = useFeed();
  const [notice, setNotice] = useState<{ done?: string; failed?: string }>({});
  useEffect(() => {
    const timer = notice.done === undefined ? undefined : setTimeout(() => setNotice({}), noticeMs);
    return () => clearTimeout(timer);
  }, [notice]);

  const command: Commands["command"] = (route, body, done) => {
    setNotice({});
    post(route, body).then(
      () => setNotice({ done }),
      (thrown: unknown) => setNotice({ failed: wordsOf(thrown) }),
    );
  };
  const [tone, summary] = status ? summaryOf(status) : lost ? ["bad", "Not connected"] : ["quiet", "Connecting…"];
  const troubles = [...(status?.troubles ?? []), ...(failure === undefined ? [] : [failure])];

  return (
    <CommandsContext.Provider value={{ command, change: (wanted, done) => command("settings", wanted, done) }}>
      <header>
        <div class="bar">
          <h1 tabIndex={-1}>
            <img src="/panel.svg" alt="" width={26} height={26} />
            halohand <span class="muted">panel</span>
          </h1>
          <p role="status" class={`verdict ${tone}`}>
            {summary}
          </p>
          {status && <Brakes paused={status.paused} />}
        </div>
      </header>
      <main>
        <div role="alert">
          {troubles.map((trouble) => (
            <p key={trouble} class="note bad">
              {trouble}
            </p>
          ))}
          {lost && (
            <p class="empty">
              {lost} Run <code>halohand panel</code>, and open the address that it prints.
            </p>
          )}
        </div>
        {status && <Sections status={status} calls={calls} />}
        <div class="notices">
          <div role="status">{notice.done && <p>{notice.done}</p>}</div>
          <div role="alert">
            {notice.failed && (
              <p class="failed">
                {notice.failed} <button onClick={() => setNotice({})}>Dismiss</button>
              </p>
            )}
          </div>
        </div>
      </main>
    </CommandsContext.Provider>
  );
}

takeToken();
// Opening the printed address in a tab that is already here loads nothing by itself.
addEventListener("hashchange", () => {
  if (takeToken()) location.reload();
});
keepFocusNearby();
render(<Panel />, document.body.appendChild(document.createElement("div")));
