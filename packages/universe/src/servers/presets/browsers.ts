import { existsSync } from "node:fs";
import { join } from "node:path";

import { AlidadeError, defineServer, invalidInput, type ServerDefinition, type Variables } from "@alidade/core";

import { npx, passOn } from "./launchers.js";

// Each trial has a browser with an empty profile, and a folder of its own for downloads and screenshots.

/** Where both servers look for Google Chrome. */
function hasChrome(env: Variables): boolean {
  const onWindows = [env.LOCALAPPDATA, env.PROGRAMFILES, env.ProgramFiles, env["ProgramFiles(x86)"]].flatMap((root) =>
    root ? [join(root, "Google", "Chrome", "Application", "chrome.exe")] : [],
  );
  const elsewhere = ["/opt/google/chrome/chrome", "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome"];
  return [...elsewhere, ...onWindows].some((path) => existsSync(path));
}

/** These servers start without a browser, and would tell only the model that there is none. */
function noBrowser(server: string, advice: string): AlidadeError {
  return invalidInput("program-missing", `The server \`${server}\` needs a browser. ${advice}`);
}

const INSTALL_CHROME = "Install Google Chrome from https://www.google.com/chrome/";

const playwright = defineServer({
  name: "playwright",
  description: "Playwright's own server, with a headless browser.",
  isolation: "trial",
  ...npx(["@playwright/mcp@0.0.88", "--headless", "--isolated"], {
    cwd: "{{trial.dir}}",
    env: passOn(
      "PLAYWRIGHT_BROWSERS_PATH",
      "PLAYWRIGHT_MCP_BROWSER",
      "PLAYWRIGHT_MCP_EXECUTABLE_PATH",
      "PLAYWRIGHT_MCP_PROXY_SERVER",
      "PLAYWRIGHT_MCP_SANDBOX",
    ),
  }),
  probe({ env }) {
    const path = env.PLAYWRIGHT_MCP_EXECUTABLE_PATH;
    if (path && !existsSync(path)) {
      throw noBrowser("playwright", `PLAYWRIGHT_MCP_EXECUTABLE_PATH names ${path}, where there is none.`);
    }
    if (!path && (env.PLAYWRIGHT_MCP_BROWSER || "chrome") === "chrome" && !hasChrome(env)) {
      throw noBrowser("playwright", `${INSTALL_CHROME}, or set PLAYWRIGHT_MCP_EXECUTABLE_PATH to a Chromium program.`);
    }
  },
});

const chrome = defineServer({
  name: "chrome",
  description: "Chrome DevTools' own server, with a headless browser.",
  isolation: "trial",
  ...npx(["chrome-devtools-mcp@1.17.0", "--headless", "--isolated", "--no-usage-statistics", "--no-performance-crux"], {
    cwd: "{{trial.dir}}",
  }),
  probe({ env }) {
    if (!hasChrome(env)) throw noBrowser("chrome", `${INSTALL_CHROME}.`);
  },
});

export const browserServers: readonly ServerDefinition[] = [playwright, chrome];
