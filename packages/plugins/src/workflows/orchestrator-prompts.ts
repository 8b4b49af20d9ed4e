import { ROSTER } from "./members.js";

const showTasks = (tasks: string): string => `{% for done in ${tasks} %}
<result agent="{{ done.agent }}">
Task: {{ done.description }}
{{ done.result }}
</result>
{% endfor %}
`;

const showSteps = (steps: string): string => `{% for finished in ${steps} %}
${showTasks("finished")}{% endfor %}
`;

const showRounds = (rounds: string): string => `{% for steps in ${rounds} %}
${showSteps("steps")}{% endfor %}
`;

const WHAT_TO_PLAN = {
  full: "Plan all the steps that remain, in the order in which they must run. You will see their results and can then plan more.",
  iterative: "Plan the next step only. You will see its results before you plan another.",
};

export function planPrompt(planType: keyof typeof WHAT_TO_PLAN): string {
  return `You direct a team of agents towards an objective. You do none of the work yourself.

The team:
${ROSTER}
The objective:
{{ question }}

{% if past_rounds %}
The results so far:
${showRounds("past_rounds")}{% else %}
Nothing has been done yet.
{% endif %}

${WHAT_TO_PLAN[planType]} A step is a list of tasks that do not depend on one another. Give each task to one agent, by its exact name, and say what that agent must find or do. Do not repeat work that has succeeded.

Set "is_complete" to true only when the results so far already meet the objective. Nothing in such a reply is run, so set it to false whenever you hand out tasks.`;
}

/** Tasks that run at once cannot see each other's results. */
export function taskPrompt(isSerial: boolean): string {
  return `You are doing one part of a larger job, whose objective is:
{{ question }}

{% if past_rounds or past_steps${isSerial ? " or past_tasks" : ""} %}
The results of earlier parts:
${showRounds("past_rounds")}${showSteps("past_steps")}${isSerial ? showTasks("past_tasks") : ""}
{% endif %}
Do this part only, and report what you found:
{{ task.description }}`;
}

export const ANSWER_PROMPT = `A team of agents has worked on this objective:
{{ question }}

Their results:
${showRounds("rounds")}
Write the final answer to the objective from these results. Give the answer itself, not an account of the work.`;
