"""Holds a conversation: the Flow, routers, models, tools and the thread store."""

import os

# These libraries report usage and look for updates unless told otherwise before they are imported.
os.environ.update(
    CREWAI_DISABLE_TELEMETRY="true",
    CREWAI_TRACING_ENABLED="false",
    CREWAI_DISABLE_VERSION_CHECK="true",
    LITELLM_LOCAL_MODEL_COST_MAP="True",
    LITELLM_LOCAL_ANTHROPIC_BETA_HEADERS="True",
    HF_HUB_DISABLE_TELEMETRY="1",
)
