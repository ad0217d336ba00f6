"""A stock CrewAI Flow. Its tools' results come only in the snapshot at its end."""

import json
from uuid import uuid4

import shop
from ag_ui_crewai import CopilotKitState, add_crewai_flow_fastapi_endpoint, copilotkit_stream
from crewai.flow import Flow, start
from fastapi import FastAPI
from litellm import acompletion

ORDERS = {"type": "function", "function": {"name": "get_orders", "parameters": {"type": "object"}}}


class Shop(Flow[CopilotKitState]):
    _skip_auto_memory = True

    @start()
    async def chat(self):
        while True:
            messages = [{"role": "system", "content": "You are a shop."}, *self.state.messages]
            tools = [ORDERS, *self.state.copilotkit.actions]
            reply = await copilotkit_stream(await acompletion("openai/scripted", messages, tools=tools, stream=True))
            self.state.messages.append(message := reply.choices[0].message)
            own = [call for call in message.tool_calls or () if call.function.name == "get_orders"]
            if not own:
                return
            for call in own:
                content = json.dumps(shop.get_orders(**json.loads(call.function.arguments)))
                self.state.messages.append(
                    {"id": uuid4().hex, "role": "tool", "tool_call_id": call.id, "content": content}
                )


app = FastAPI()
add_crewai_flow_fastapi_endpoint(app, Shop(), "/")
