import { solveOnGitHub } from "../github/solve.js";
import { FARE } from "../stand-ins/shops.js";
import { fillFormat } from "./answers.js";

const checkOf = ({ evaluators }, pattern) => evaluators.find(({ op = "" }) => pattern.test(op));
const creates = ({ cleanups }) => cleanups?.[0]?.tool === "create_repository";
const richText = (content) => [{ type: "text", text: { content } }];

function notionPage({ value = `The cheapest flight price: ${FARE}`, op_args }, page_id) {
  // Notion's server turns any argument that is whole JSON into an object, so JSON goes in several blocks.
  const lines = typeof value[0] === "string" ? [value].flat() : JSON.stringify(value, null, 1).split("\n");
  return {
    parent: { page_id },
    properties: { title: { title: richText(op_args.page_title ?? op_args.notion_page_title) } },
    children: lines.map((line) => ({ type: "paragraph", paragraph: { rich_text: richText(line) } })),
  };
}

/** The one call that the agent makes, for a task that is graded on what it leaves behind. */
function callFor(task, { github, env }) {
  const onNotion = checkOf(task, /notion/);
  if (onNotion) return ["notion", "API-post-page", notionPage(onNotion, env.NOTION_ROOT_PAGE)];
  if (creates(task)) {
    return ["github", "create_repository", { name: checkOf(task, /check_repository$/).op_args.split("/")[1] }];
  }
  if (checkOf(task, /^github/)) {
    // The work is done in another account, and the agent forks it from there.
    const [original] = solveOnGitHub(github, task.evaluators);
    original.owner = `original${original.id}`;
    return ["github", "fork_repository", { owner: original.owner, repo: original.name }];
  }
  const file = checkOf(task, /^blender/)?.op_args.path;
  const path = `${env.MCPUniverse_DIR}/mcpuniverse/evaluator/blender/blend_files/${file}`;
  const code = `import bpy\nbpy.ops.wm.save_as_mainfile(filepath=${JSON.stringify(path)})`;
  return file && ["blender", "execute_blender_code", { code }];
}

function answerFor(task) {
  const reference = checkOf(task, /llm_as_a_judge/)?.op_args.correct_answer;
  if (reference) return { answer: reference };
  return checkOf(task, /is_dict_equal/)?.value ?? (task.output_format ? fillFormat(task.output_format) : "Done.");
}

function rule(prompt) {
  const [reference, answer] = ["reference", "answer"].map((tag) => prompt.split(new RegExp(`\n</?${tag}>\n?`))[1]);
  const verdict = JSON.parse(answer).answer.trim() === reference ? "pass" : "fail";
  return JSON.stringify({ reasoning: "Compared.", verdict });
}

/** A script for the fake provider that plays the agent of each of `tasks`, and the judge. */
export function playEveryPart(tasks, { github, env }) {
  const longestFirst = tasks.toSorted((a, b) => b.question.length - a.question.length);
  return ({ question, turn, tools, body }) => {
    if (body.response_format?.json_schema?.schema.properties.verdict) return rule(question);
    const task = longestFirst.find((each) => question.includes(each.question.trim()));
    if (!task) return "A summary of a tool's result.";
    const [server, tool, args] = (turn === 0 && callFor(task, { github, env })) || [];
    if (tool && tools.length > 0) return { calls: [{ name: `${server}__${tool}`, arguments: args }] };
    if (tool) return JSON.stringify({ thought: "I act.", action: { server, tool, arguments: args } });
    if (creates(task)) solveOnGitHub(github, task.evaluators, { createdAt: Date.now() });
    const answer = answerFor(task);
    return JSON.stringify(tools.length > 0 && task.output_format ? answer : { thought: "I answer.", answer });
  };
}
