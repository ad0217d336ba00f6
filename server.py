"""Touchable's server: `touchable serve`, or `uvicorn server:app`."""

from service.startup import start

settings, assistant = start()  # before CrewAI is imported: a mistake shows at once, and a local model starts loading

from ag_ui_crewai import add_crewai_flow_fastapi_endpoint  # noqa: E402

from flows.conversation import ConversationFlow  # noqa: E402
from service.app import create_app  # noqa: E402

flow = ConversationFlow(assistant=assistant)
app = create_app(settings, assistant)
add_crewai_flow_fastapi_endpoint(app, flow, "/conversation", conversational=True)
