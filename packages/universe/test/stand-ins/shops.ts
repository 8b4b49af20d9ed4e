import { repositoryPath } from "#test/command.js";
import { serve } from "#test/stand-in.js";
import which from "which";

export const FARE = "S$1,234.50";
const TICKETS = { USS: ["SGD 83.00", "SGD 62.00"], ACW: ["SGD 1,040.5", "SGD 32"], MIX: ["SGD 1", "USD 1"] };

/** Both sites draw their prices with a script, after the page has loaded. */
const drawnLate = (html, script = "") =>
  new Response(
    `<!doctype html><title>Shop</title><body><script>${script}
    setTimeout(() => (document.body.innerHTML = ${JSON.stringify(html)}), 200)</script>`,
    { headers: { "content-type": "text/html; charset=utf-8" } },
  );

const flightCard = (fare, index) =>
  `<div id="flightcard-${index}"><div data-testid="upt_price"><s>S$2,000</s> <span>${fare}</span></div></div>`;

const ticketRow = (price) =>
  `<div class="control-wrapper"><div class="attraction-booking-widget__control__qty">
  <div class="rws__input-bottom-text"><p class="m-0"><b>${price}</b></p></div></div></div>`;

/** A check for robots: the first visit only sets a cookie and reloads. */
const CHALLENGE = `setTimeout(() => { document.cookie = "human=1"; location.reload() }, 1500)`;

/**
 * Booking.com's list of flights and Resorts World Sentosa's tickets. Neither publishes its markup, so these pages have
 * what MCP-Universe's selectors ask for. A flight from `BOT` meets a check for robots, and one from `DOWN` an outage.
 */
export async function startShops() {
  const standIn = await serve(({ path, query, headers }) => {
    if (query.from === "DOWN") return new Response("Try later.", { status: 503 });
    if (query.from === "BOT" && !headers.cookie) return drawnLate("Checking your browser.", CHALLENGE);
    if (path.startsWith("/flights/")) return drawnLate([FARE, "S$1,500"].map(flightCard).join(""));
    const rows = TICKETS[query.ThemeParkCode]?.map(ticketRow).join("");
    return rows && drawnLate(`<div class="attraction-booking-widget__control">${rows}</div>`);
  });
  const chromium = await which("chromium");
  const cli = repositoryPath("node_modules/@playwright/mcp/cli.js");
  return Object.assign(standIn, {
    env: { BOOKING_FLIGHTS_URL: standIn.url, RWSENTOSA_URL: standIn.url, PLAYWRIGHT_MCP_EXECUTABLE_PATH: chromium },
    /** The `config` of Playwright's own stdio server. */
    server: {
      command: process.execPath,
      args: [cli, "--headless", "--isolated", "--no-sandbox", "--executable-path", chromium],
      cwd: "{{trial.dir}}",
    },
  });
}
