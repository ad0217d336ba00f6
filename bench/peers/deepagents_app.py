"""deepagents behind ag-ui-langgraph, which is Open Intelligent UI's stack, with threads in memory."""

from ag_ui_langgraph import LangGraphAgent, add_langgraph_fastapi_endpoint
from deepagents import create_deep_agent
from fastapi import FastAPI
from langchain_openai import ChatOpenAI
from langgraph.checkpoint.memory import InMemorySaver

app = FastAPI()
graph = create_deep_agent(ChatOpenAI(model="chat-latest", use_responses_api=False), checkpointer=InMemorySaver())
add_langgraph_fastapi_endpoint(app, LangGraphAgent(name="peer", graph=graph), "/conversation")
