"""Has Inspect's mock model make the given calls under the guide's approver, and prints those that ran."""

import json
import sys

from inspect_ai import Task, eval
from inspect_ai.approval import ApprovalPolicy
from inspect_ai.dataset import Sample
from inspect_ai.model import ModelOutput, ModelUsage, get_model
from inspect_ai.solver import generate, use_tools
from inspect_ai.tool import tool
from tribunal_approver import tribunal

MODEL = "mockllm/model"
project, task, *commands = sys.argv[1:]
ran = []


@tool
def shell():
    async def execute(command: str) -> str:
        """Runs a command.

        Args:
            command: The command.
        """
        ran.append(command)
        return "Pretended to run it."

    return execute


outputs = [ModelOutput.for_tool_call(MODEL, "shell", {"command": command}) for command in commands]
outputs.append(ModelOutput.from_content(MODEL, "That is done."))
for output in outputs:
    # Without it the mock counts tokens, with a tokenizer that it would have to download.
    output.usage = ModelUsage(input_tokens=1, output_tokens=1, total_tokens=2)

[log] = eval(
    Task(dataset=[Sample(input=task)], solver=[use_tools(shell()), generate()]),
    model=get_model(MODEL, custom_outputs=outputs),
    approval=[ApprovalPolicy(tribunal(project), "*")],
    display="none",
)
if log.status != "success":
    sys.exit(f"The run ended with {log.status}: {log.error}")
print(json.dumps(ran))
