"""The suite on Inspect AI. Arguments: the suite's JSON file and, for its best settings, how many tasks run at once."""
import json
import sys

import usage  # noqa: F401
from inspect_ai import Task, eval
from inspect_ai.dataset import Sample
from inspect_ai.scorer import includes
from inspect_ai.agent import react
from inspect_ai.tool import mcp_server_stdio

with open(sys.argv[1]) as file:
    suite = json.load(file)

server = mcp_server_stdio(name="chain", **suite["server"])
task = Task(
    dataset=[Sample(input=task["question"], target=task["answer"]) for task in suite["tasks"]],
    solver=react(tools=[server], submit=False),
    scorer=includes(),
)
tuned = {"max_connections": int(sys.argv[2]), "log_realtime": False} if len(sys.argv) > 2 else {}
[log] = eval(task, model="openai/gpt-4.1", model_args={"responses_api": False}, display="none", **tuned)
print("passed", round(log.results.scores[0].metrics["accuracy"].value * log.results.completed_samples))
