// Loaded into a server. On an order from `hold.ts`, it holds back a request to the helper until the next order.
import { subscribe } from "node:diagnostics_channel";
import { connect } from "node:net";
import process from "node:process";
import { createInterface } from "node:readline";
import { unpack } from "msgpackr";

const soak = connect(process.env.SOAK_HOLD).unref();
let order = {};
let held;
createInterface({ input: soak }).on("line", (line) => {
  order = JSON.parse(line);
  held?.uncork();
  held = undefined;
  soak.write("ready\n");
});

function watch(socket) {
  const write = socket.write.bind(socket);
  socket.write = (frame) => {
    if (order.among?.includes(unpack(frame.subarray(4)).op) && --order.nth === 0) {
      (held = socket).cork();
      soak.write("held\n");
    }
    return write(frame);
  };
}

// Connecting puts a socket's own `write` back.
subscribe("net.client.socket", ({ socket }) => socket.once("connect", () => watch(socket)));
