"""Every AG-UI event that a client can get, in the order of a turn."""

ANSWER = "touchable.answer"
PROSE = "touchable.prose"
"""For the page alone: how an answer's figures follow its controls, and its doubts."""
EXPECTED = "touchable.expected"
"""For the page alone: an empty draft of the form that will probably come first, whose frame it then loads."""
APPROVAL = "touchable.approval"
ENVELOPE = "touchable.event"
"""The bridge relays no activities or deltas, so such an event travels as a custom one, which the service unwraps."""

EVENTS = {
    "RUN_STARTED": "First.",
    "STEP_*": "Around the steps `route` and `fill`. A run that needs no model has `repeat` in place of `fill`. "
    "CopilotKit is sent none.",
    "STATE_SNAPSHOT": "Once, at the start, if the thread has shared state.",
    "REASONING_*": "If the provider sends reasoning. It is not stored.",
    "STATE_DELTA": "The model has changed top-level keys of the shared state.",
    "ACTIVITY_*": "For each block, a draft and then the widget, as `touchable-widget` (the page), `a2ui-surface` or "
    "`open-generative-ui`. A draft that is taken away becomes `touchable-withdrawn`, which clients do not draw.",
    "TOOL_CALL_*": "One of the app's tools, or `touchable_approve`. The client sends its result as the next request.",
    "TEXT_MESSAGE_*": "Each stretch of prose, or the whole answer as Markdown.",
    "CUSTOM": f"`{ANSWER}`, once the turn is stored: "
    f"`{{id, thread, say, router, model, parts, doubts, queries, citations}}`, and `notes` if there are any.",
    f"CUSTOM {APPROVAL}": "Whenever the record of a call that needs approval changes: `{id, status, result}`.",
    "RUN_FINISHED": "Last, if the turn is stored.",
    "RUN_ERROR": "Last otherwise, after open messages and tool calls are closed.",
}
