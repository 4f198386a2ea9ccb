import { once } from "node:events";
import { connect, createServer } from "node:net";
import { defer } from "./system.js";

/**
 * A TCP relay in front of a broker, which can swallow bytes as a firewall does. Set `outward` or `inward` to false on
 * one of its `connections`, or on the relay for all, present and future.
 */
export async function startRelay(t, endpoint) {
  const relay = { connections: [], outward: true, inward: true };
  const sockets = [];
  const server = createServer((near) => {
    const far = connect(Number(new URL(endpoint).port), "127.0.0.1");
    const connection = { outward: true, inward: true, stopReading: () => far.pause() };
    relay.connections.push(connection);
    sockets.push(near, far);
    for (const [from, to, direction] of [
      [near, far, "outward"],
      [far, near, "inward"],
    ]) {
      const passes = () => relay[direction] && connection[direction];
      from.setNoDelay().on("data", (bytes) => passes() && to.write(bytes));
      from.on("error", () => {}).on("close", () => passes() && to.destroy());
    }
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  defer(t, () => {
    server.close();
    for (const socket of sockets) socket.destroy();
  });
  return Object.assign(relay, { endpoint: `tcp://127.0.0.1:${server.address().port}` });
}
