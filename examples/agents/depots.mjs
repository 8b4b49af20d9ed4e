import { setTimeout as sleep } from "node:timers/promises";

import { definePlugin, defineServer, defineTool, z } from "@alidade/core";

const STOCK = { north: 120, south: 45, east: 230, west: 17 };
const SHIPMENTS = 10_800;
const LOST_SHIPMENT = 6180;

const stock = defineTool({
  name: "stock",
  description: "How many crates a depot holds.",
  input: z.object({ depot: z.enum(Object.keys(STOCK)) }),
  readOnly: true,
  async run({ depot }, { env, signal }) {
    await sleep(Number(env.LOOK_UP_MS ?? 0), undefined, { signal });
    return String(STOCK[depot]);
  },
});

function logLine(number) {
  const status = number === LOST_SHIPMENT ? "lost" : "delivered";
  return `shipment=${number} depot=${Object.keys(STOCK)[number % 4]} crates=${10 + (number % 30)} ${status}.`;
}

const shippingLog = defineTool({
  name: "shipping_log",
  description: "Every shipment of the year, one to a line.",
  readOnly: true,
  run: () => Array.from({ length: SHIPMENTS }, (_, index) => logLine(index + 1)).join("\n"),
});

/** The examples' tool server, with made-up data. Its log is about 500 kB. */
export default definePlugin({
  name: "depots",
  servers: [defineServer({ name: "depots", tools: [stock, shippingLog] })],
});
