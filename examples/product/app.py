"""A shop's own agent and sign-in. Touchable calls /agent, and the page fetches /token."""

import os
import time
from pathlib import Path

import jwt
from fastapi import FastAPI, HTTPException, Request, Response
from fastapi.responses import PlainTextResponse
from fastapi.staticfiles import StaticFiles
from pydantic_ai import Agent, RunContext
from pydantic_ai.ui.ag_ui import AGUIAdapter

STOCK = {
    "acme": [("Anvil", 120, 4), ("Rope", 15, 80), ("Magnet", 42, 17)],
    "globex": [("Laser", 950, 2), ("Hammock", 65, 31)],
}

agent = Agent(os.getenv("AGENT_MODEL", "openai-chat:chat-latest"), instructions="You help a shop's staff.")
app = FastAPI()


@agent.tool
def get_stock(context: RunContext[str]) -> list[dict]:
    """Each product of this shop, with its price in USD and the count in stock."""
    return [{"name": name, "price": price, "count": count} for name, price, count in STOCK[context.deps]]


@app.post("/agent")
async def run(request: Request) -> Response:
    if request.headers.get("authorization") != f"Bearer {os.environ['TOUCHABLE_AGENT_TOKEN']}":
        raise HTTPException(401)
    user = (await request.json())["forwardedProps"]["touchable"]["user"]
    return await AGUIAdapter.dispatch_request(request, agent=agent, deps=user["claims"]["tenant"])


@app.get("/token", response_class=PlainTextResponse)
def token(tenant: str) -> str:
    """Here anyone may be either tenant. A real app takes the user and the tenant from its own session."""
    claims = {"sub": f"staff@{tenant}", "tenant": tenant, "exp": time.time() + 600}
    return jwt.encode(claims, os.environ["TOUCHABLE_JWT_SECRET"])


app.mount("/", StaticFiles(directory=Path(__file__).with_name("public"), html=True))
