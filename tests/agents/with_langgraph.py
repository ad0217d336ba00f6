"""A stock LangGraph agent, which remembers each thread."""

import shop
from ag_ui_langgraph import LangGraphAgent, add_langgraph_fastapi_endpoint
from fastapi import FastAPI
from langchain.agents import create_agent
from langgraph.checkpoint.memory import MemorySaver
from langgraph.types import interrupt


def refund(order: int) -> str:
    """Pays an order back."""
    return shop.refund(order) if interrupt({"order": order})["approved"] else "Declined."


graph = create_agent(
    "openai:scripted", [shop.get_orders, refund], system_prompt="You are a shop.", checkpointer=MemorySaver()
)
app = FastAPI()
add_langgraph_fastapi_endpoint(app, LangGraphAgent(name="shop", graph=graph), "/")
