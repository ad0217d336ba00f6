"""pydantic-ai's AG-UI adapter, with nothing added."""

from fastapi import FastAPI, Request, Response
from pydantic_ai import Agent
from pydantic_ai.models.openai import OpenAIChatModel
from pydantic_ai.ui.ag_ui import AGUIAdapter

app = FastAPI()
agent = Agent(OpenAIChatModel("chat-latest"))


@app.post("/conversation")
async def converse(request: Request) -> Response:
    return await AGUIAdapter.dispatch_request(request, agent=agent)
