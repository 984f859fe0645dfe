// A model on loopback that says what the test tells it to, in Anthropic's or OpenAI's wire format.
import { once } from "node:events";
import { createServer, type ServerResponse } from "node:http";
import { text as textOf } from "node:stream/consumers";
import { until } from "../rig/index.ts";

type Said = { tool: string; args: object; id: string } | { text: string };

export interface Dialect {
  path: string;
  events(said: Said): any[];
  /** The parts of that call's result, as the request carries them. */
  result(request: any, id: string): { text?: string; image?: string }[];
}

export const anthropic: Dialect = {
  path: "/v1/messages",
  events(said) {
    const usage = { input_tokens: 1, output_tokens: 1 };
    const [content_block, delta] =
      "tool" in said
        ? [
            { type: "tool_use", id: said.id, name: `mcp__halohand__${said.tool}`, input: {} },
            { type: "input_json_delta", partial_json: JSON.stringify(said.args) },
          ]
        : [
            { type: "text", text: "" },
            { type: "text_delta", text: said.text },
          ];
    const message = { id: `msg_${crypto.randomUUID()}`, type: "message", role: "assistant", model: "scripted", usage };
    return [
      { type: "message_start", message: { ...message, content: [] } },
      { type: "content_block_start", index: 0, content_block },
      { type: "content_block_delta", index: 0, delta },
      { type: "content_block_stop", index: 0 },
      { type: "message_delta", delta: { stop_reason: "tool" in said ? "tool_use" : "end_turn" }, usage },
      { type: "message_stop" },
    ];
  },
  result({ messages }, id) {
    const { content } = messages.flatMap(({ content }) => content).find((part) => part.tool_use_id === id);
    if (typeof content === "string") return [{ text: content }];
    return content.map(({ text, source }) => ({ text, image: source?.data }));
  },
};

export const openAi: Dialect = {
  path: "/v1/responses",
  events(said) {
    const response = { id: `resp_${crypto.randomUUID()}` };
    const item =
      "tool" in said
        ? {
            type: "function_call",
            call_id: said.id,
            namespace: "mcp__halohand",
            name: said.tool,
            arguments: JSON.stringify(said.args),
          }
        : { type: "message", role: "assistant", content: [{ type: "output_text", text: said.text }] };
    return [
      { type: "response.created", response },
      { type: "response.output_item.done", item },
      { type: "response.completed", response },
    ];
  },
  result({ input }, id) {
    const { output } = input.find((item) => item.type === "function_call_output" && item.call_id === id);
    if (typeof output === "string") return [{ text: output }];
    return output.map(({ text, image_url }) => ({ text, image: image_url?.split(",")[1] }));
  },
};

export class Model {
  url = "";
  /** What the client has printed, for a failure's message. */
  clientLog = "";
  #waiting: { body: any; response: ServerResponse } | undefined;
  #calls = 0;
  readonly #server = createServer(async (request, response) => {
    const body = await textOf(request);
    if (request.url?.split("?")[0] !== this.dialect.path) return void response.writeHead(404).end();
    const parsed = JSON.parse(body);
    // A request with no tools is a client's own errand, such as a title.
    if (parsed.tools?.length > 0) this.#waiting = { body: parsed, response };
    else this.#answer(response, { text: "Errand" });
  });

  constructor(readonly dialect: Dialect) {}

  async listen() {
    await once(this.#server.listen(0, "127.0.0.1"), "listening");
    this.url = `http://127.0.0.1:${(this.#server.address() as any).port}`;
    return this;
  }

  /** The request that waits for the model's next word. */
  async request() {
    return (
      await until(
        () => `a request\n${this.clientLog.slice(-3000)}`,
        () => this.#waiting,
        60_000,
      )
    ).body;
  }

  async say(said: Said) {
    await this.request();
    const { response } = this.#waiting!;
    this.#waiting = undefined;
    this.#answer(response, said);
  }

  /** Calls one of halohand's tools, and gives what of its result reaches the model. */
  async call(tool: string, args: object = {}) {
    const id = `call_${++this.#calls}`;
    await this.say({ tool, args, id });
    const parts = this.dialect.result(await this.request(), id);
    return {
      text: parts.flatMap(({ text }) => text ?? []).join("\n"),
      images: parts.flatMap(({ image }) => (image ? [Buffer.from(image, "base64")] : [])),
    };
  }

  close() {
    this.#server.closeAllConnections();
    this.#server.close();
  }

  #answer(response: ServerResponse, said: Said) {
    const events = this.dialect.events(said).map((event) => `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`);
    response.writeHead(200, { "content-type": "text/event-stream" }).end(events.join(""));
  }
}
