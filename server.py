"""Touchable's server: `touchable serve`, or `uvicorn server:app`."""

from service.startup import starting

# CrewAI is imported after the settings are read: a mistake shows at once, and a local model loads meanwhile.
with starting(is_server=True) as (settings, assistant):
    from ag_ui_crewai import add_crewai_flow_fastapi_endpoint

    from flows.conversation import ConversationFlow
    from service.app import create_app

    flow = ConversationFlow(assistant=assistant)
    app = create_app(settings, assistant)
    add_crewai_flow_fastapi_endpoint(app, flow, "/conversation", conversational=True)
