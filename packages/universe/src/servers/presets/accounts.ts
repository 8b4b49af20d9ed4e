import { defineServer, type ServerDefinition } from "@alidade/core";

import { docker, npx, passOn } from "./launchers.js";

// Each of these writes to an account that all trials share, so one trial runs at a time.

function github(name: string, version: string, token: string): ServerDefinition {
  const hint = "Create one at https://github.com/settings/tokens, for an account that is kept for benchmarks.";
  return defineServer({
    name,
    description: `GitHub's own server, ${version}, in Docker.`,
    isolation: "exclusive",
    ...docker(`ghcr.io/github/github-mcp-server:${version}`, {
      variables: [{ name: token, hint }],
      env: { GITHUB_PERSONAL_ACCESS_TOKEN: `{{${token}}}`, ...passOn("GITHUB_HOST") },
    }),
  });
}

function notion(name: string, key: string): ServerDefinition {
  const hint = "Create an integration at https://www.notion.so/profile/integrations and connect your page to it.";
  return defineServer({
    name,
    description: "Notion's own server.",
    isolation: "exclusive",
    ...npx(["@notionhq/notion-mcp-server@2.5.2"], {
      variables: [{ name: key, hint }],
      env: { NOTION_TOKEN: `{{${key}}}`, BASE_URL: "{{NOTION_BASE_URL}}" },
    }),
  });
}

const slack = defineServer({
  name: "slack",
  description: "Reads and posts messages in a Slack workspace.",
  isolation: "exclusive",
  ...npx(["@modelcontextprotocol/server-slack@2025.4.25"], {
    variables: [
      {
        name: "SLACK_BOT_TOKEN",
        hint: "Create an app at https://api.slack.com/apps and install it in your workspace.",
      },
      { name: "SLACK_TEAM_ID", hint: "It starts with T, and is in the workspace's address in a browser." },
    ],
    env: passOn("SLACK_BOT_TOKEN", "SLACK_TEAM_ID", "SLACK_CHANNEL_IDS"),
  }),
});

const paypal = defineServer({
  name: "paypal",
  description: "PayPal's hosted server, on a live account. Sign in with `alidade login`.",
  isolation: "exclusive",
  launch: { transport: "sse", url: "https://mcp.paypal.com/sse" },
});

export const accountServers: readonly ServerDefinition[] = [
  github("github", "0.5.0", "GITHUB_PERSONAL_ACCESS_TOKEN"),
  github("no_hub", "v0.15.0", "GITHUB_PERSONAL_ACCESS_TOKEN"),
  github("github_mcpmark", "v0.15.0", "GITHUB_TOKENS"),
  notion("notion", "NOTION_API_KEY"),
  notion("notion_mcpmark", "EVAL_NOTION_API_KEY"),
  slack,
  paypal,
];
