"""A stock pydantic-ai agent, which keeps no memory."""

from dataclasses import dataclass

import shop
from ag_ui.core import CustomEvent, StateDeltaEvent
from fastapi import FastAPI, Request
from pydantic_ai import Agent, DeferredToolRequests, RunContext, Tool, ToolReturn
from pydantic_ai.ui.ag_ui import AGUIAdapter


@dataclass
class Caller:
    headers: dict
    state: dict | None = None


def whoami(context: RunContext[Caller]) -> str:
    return " ".join(context.deps.headers.get(name, "") for name in ("authorization", "x-touchable-user"))


def all_orders(count: int) -> ToolReturn:
    rows = {"name": "all_orders", "rows": shop.get_orders("East", count)}
    return ToolReturn("They have day, item and amount.", metadata=[CustomEvent(name="touchable.rows", value=rows)])


def pick(colour: str) -> StateDeltaEvent:
    return StateDeltaEvent(delta=[{"op": "add", "path": "/colour", "value": colour}])


tools = [shop.get_orders, Tool(shop.refund, requires_approval=True), whoami, all_orders, pick]
agent = Agent(
    "openai-chat:scripted", instructions="You are a shop.", tools=tools, output_type=[str, DeferredToolRequests]
)
app = FastAPI()


@app.post("/")
async def run(request: Request):
    return await AGUIAdapter.dispatch_request(request, agent=agent, deps=Caller(dict(request.headers)))
