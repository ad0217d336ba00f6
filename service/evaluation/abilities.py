"""Three real turns that show whether a model can do the main jobs. Each raises an error that says why not."""

from collections.abc import Callable
from dataclasses import replace

from flows.assistant import Assistant
from flows.request import Request, new_id
from flows.supply.sources import Sources
from flows.tools.toolbox import Tool
from renderers.widget import Json
from service.evaluation import trial
from service.evaluation.expected import Expected, Shown

CRATES = b"depot,crates\nEast,17\nWest,25\nEast,14\nWest,38\nEast,11\n"
GATE_CODE = "4817"


def widget(assistant: Assistant) -> None:
    prompt = "Make a calculator for the cost of 12 posters at $7 each."
    answer = _answer(assistant, Request.asking(prompt, new_id(), "calculator"))
    _require(Expected(form="calculator", value=84).is_in(Shown(answer)), "its result is not 84")


def query(assistant: Assistant) -> None:
    prompt = "Show the total crates by depot."
    request = trial.with_files(Request.asking(prompt, new_id(), "table"), {"stock.csv": CRATES})
    answer = _answer(replace(assistant, suppliers=[Sources()]), request)
    _require(Expected(form="table", rows=[["East", 42], ["West", 63]]).is_in(Shown(answer)), "its totals are wrong")


def tool(assistant: Assistant) -> None:
    calls: list[Json] = []

    async def run(arguments: Json) -> str:
        calls.append(arguments)
        return f"The code is {GATE_CODE}."

    parameters = {"type": "object", "properties": {"gate": {"type": "string"}}, "required": ["gate"]}
    offered = Tool("gate_code", "Looks up the code of a gate.", parameters, run)
    equipped = replace(assistant, suppliers=[lambda toolbox, *_: toolbox.add(offered)])
    answer = _answer(equipped, Request.asking("Look up the code of the north gate with your tool.", new_id(), "text"))
    _require(bool(calls), "it did not call the tool")
    _require(GATE_CODE in answer["say"], "it did not use the tool's result")


ALL: dict[str, Callable[[Assistant], None]] = {"a widget": widget, "a query over a file": query, "a tool call": tool}


def _answer(assistant: Assistant, request: Request) -> Json:
    turn, answer, *_ = trial.put(assistant, request)
    if answer is None:
        raise turn.error or RuntimeError("it gave no answer")
    return answer


def _require(holds: bool, otherwise: str) -> None:
    if not holds:
        raise RuntimeError(otherwise)
