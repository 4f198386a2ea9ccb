import { Dealer } from "zeromq";
import { defer } from "./system.js";

/** Speaks the wire protocol by hand. `received` collects `{header, body}`. */
export function connectPeer(t, endpoint, options = {}) {
  const socket = new Dealer({ linger: 0, ...options });
  const received = [];
  const events = [];
  socket.events.on("handshake:error:auth", () => events.push("refused"));
  socket.events.on("disconnect", () => events.push("disconnected"));
  socket.connect(endpoint);
  const listening = (async () => {
    for await (const [frame, body] of socket) {
      const header = JSON.parse(frame);
      received.push({ header, body: body && (header.type === "batch" ? String(body) : JSON.parse(body)) });
    }
  })();
  defer(t, () => (socket.close(), listening));
  return {
    received,
    events,
    sendRaw: (frames) => socket.send(frames),
    send: (header, body) =>
      socket.send([{ v: 1, ...header }, ...(body ? [body] : [])].map((frame) => JSON.stringify(frame))),
    ofType: (type) => received.filter(({ header }) => header.type === type),
  };
}

export const request = (retailer, q) => ({
  type: "request",
  search_id: "s1",
  retailer,
  query: { q },
  budget_ms: 30_000,
});
