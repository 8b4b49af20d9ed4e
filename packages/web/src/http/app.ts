import { existsSync } from "node:fs";
import { join } from "node:path";

import { serveStatic } from "@hono/node-server/serve-static";
import { Hono } from "hono";
import { secureHeaders } from "hono/secure-headers";

import type { Backend } from "../backend.js";
import { createApi } from "./api.js";
import { failureOf } from "./failures.js";
import { ownSiteOnly } from "./hosts.js";

const SELF = ["'self'"];
const NONE = ["'none'"];

const headers = secureHeaders({
  contentSecurityPolicy: {
    defaultSrc: NONE,
    scriptSrc: SELF,
    styleSrc: SELF,
    imgSrc: [...SELF, "data:"],
    fontSrc: SELF,
    connectSrc: SELF,
    baseUri: NONE,
    formAction: NONE,
    frameAncestors: NONE,
  },
  xFrameOptions: "DENY",
  // TLS is the proxy's business.
  strictTransportSecurity: false,
});

/** Any path that is not a file gets the page, which routes it. The files hold no data, so they need no token. */
function createDashboard(folder: string): Hono {
  const app = new Hono();
  if (!existsSync(join(folder, "index.html"))) {
    return app.get("*", (context) =>
      context.text("The dashboard is not built. Run `npm run build`, then start the server again.", 404),
    );
  }
  return app
    .use(async (context, next) => {
      await next();
      const isHashed = context.res.ok && context.req.path.startsWith("/assets/");
      context.header("Cache-Control", isHashed ? "public, max-age=31536000, immutable" : "no-cache");
    })
    .get("*", serveStatic({ root: folder }))
    .get("/assets/*", (context) => context.notFound())
    .get("*", serveStatic({ path: join(folder, "index.html") }));
}

export interface AppOptions {
  host: string;
  allowedHosts: readonly string[];
  linkToken: string | undefined;
  dashboard: string;
}

export function createApp(backend: Backend, { host, allowedHosts, linkToken, dashboard }: AppOptions): Hono {
  return new Hono()
    .use(headers, ownSiteOnly(host, allowedHosts))
    .route("/api", createApi(backend, linkToken))
    .route("/", createDashboard(dashboard))
    .onError((error, context) => {
      const [failure, status] = failureOf(error, backend);
      return context.json(backend.redactor.record(failure), status);
    });
}
