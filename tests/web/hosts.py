"""Small stand-ins for the hosts that a widget can find itself in."""

from renderers.check import payload
from renderers.output import document

FRAME = """([html, greet]) => {
  const frame = Object.assign(document.createElement("iframe"), {srcdoc: html, width: 700, height: 300});
  frame.sandbox = "allow-scripts";
  window.heard = [];
  window.tell = (message) => frame.contentWindow.postMessage(message, "*");
  addEventListener("message", ({data}) => { heard.push(data); new Function("data", greet)(data); });
  document.body.append(frame);
}"""
SENT = "if (data.type === 'prompt') tell({type: 'reply', id: data.id, outcome: 'sent'})"
MCP = """
if (data.method === "ui/initialize")
  tell({jsonrpc: "2.0", id: data.id, result: {hostCapabilities: {}, hostContext: {theme: "dark"}}});
if (data.method === "ui/message") tell({jsonrpc: "2.0", id: data.id, result: {}});
if (data.method === "ui/notifications/initialized")
  tell({jsonrpc: "2.0", method: "ui/notifications/tool-result",
        params: {content: [], _meta: {"touchable/payload": PAYLOAD}}});
"""


def framed(page, html, greet=""):
    page.evaluate(FRAME, [html, greet])
    frame = page.locator("iframe").last.element_handle().content_frame()
    frame.locator(".card").wait_for()
    return frame


def in_page(page, widget, state=None):
    show = document.script_json({"type": "show", "payload": payload(widget), "state": state or {}})
    frame = framed(page, document.frame(widget.form), f"if (data.type === 'ready') tell({show}); {SENT}")
    page.locator("iframe").evaluate("frame => { frame.height = 780 }")
    return frame


def in_mcp(page, widget):
    return framed(page, document.frame(widget.form), MCP.replace("PAYLOAD", document.script_json(payload(widget))))


def in_sandbox(page, widget, functions=()):
    """CopilotKit's frame: a fixed height, and whichever functions the app has given it."""
    css, html, js = document.parts(widget.form)
    remote = ",".join(f"{name}: async (args) => parent.postMessage({{{name}: args}}, '*')" for name in functions)
    scripts = [
        f"Websandbox = {{connection: {{remote: {{{remote}}}}}}}",
        js,
        f"Touchable.show({document.script_json(payload(widget))})",
    ]
    return framed(page, f"{html}<style>{css}</style>" + "".join(f"<script>{script}</script>" for script in scripts))


def heard(page, test):
    """The messages that pass a JavaScript test of `m`, once there is one."""
    page.wait_for_function(f"heard.some(m => {test})")
    return page.evaluate(f"heard.filter(m => {test})")


def saved(page, folder, widget, state=None):
    path = folder / "widget.html"
    path.write_text(document.standalone(widget, state), encoding="utf-8")
    page.goto(path.as_uri())
    return page
