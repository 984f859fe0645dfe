// What the page knows, kept current by the event stream.
import { useEffect, useState } from "preact/hooks";
import { calls, refusal, status, type Calls, type Status } from "../shapes.ts";
import { follow, Refused, wordsOf } from "./api.ts";

export interface Feed {
  /** Absent whenever it may be out of date, since an old "nobody has control" would mislead. */
  status?: Status;
  calls: Calls;
  failure?: string;
  /** Why there is no status. */
  lost?: string;
}

const ended = "The panel has ended. Agents go on as they were.";
const locked = "This tab does not have the panel's token.";

export function useFeed(): Feed {
  const [feed, setFeed] = useState<Feed>({ calls: [] });
  useEffect(() => {
    const heard = (event: string, data: unknown): void => {
      const news = {
        ...(event === "status" && { status: status.parse(data), lost: undefined }),
        ...(event === "calls" && { calls: calls.parse(data) }),
        failure: event === "failure" ? refusal.parse(data).error : undefined,
      };
      setFeed((known) => ({ ...known, ...news }));
    };
    async function stay(signal: AbortSignal): Promise<void> {
      const lost = await follow(heard, signal).then(
        () => ended,
        (thrown: unknown) => (thrown instanceof Refused ? (thrown.status === 401 ? locked : wordsOf(thrown)) : ended),
      );
      if (!signal.aborted) setFeed({ calls: [], lost });
    }
    // A browser makes only six connections to one address, so the streams of forgotten tabs would hold up a Stop.
    let following: AbortController | undefined;
    const followIfSeen = (): void => {
      following?.abort();
      following = new AbortController();
      if (!document.hidden) void stay(following.signal);
    };
    document.addEventListener("visibilitychange", followIfSeen);
    followIfSeen();
  }, []);
  return feed;
}
