"""Someone else's page, on another site: a strict policy, no third-party cookies, and styles that touch everything."""

import time

import jwt
from starlette.applications import Starlette
from starlette.responses import Response
from starlette.routing import Route

from tests.web.chat import Chat

SECRET = "s" * 40
POLICY = (
    "default-src 'none'; script-src 'self' {0}; connect-src 'self' {0}; frame-src {0}/frames/; "
    "img-src {0} data:; font-src data:; style-src 'self'"
)
STYLES = """
:root { --accent: lime; --border: 20px; --text: red; font-size: 40px }
* { box-sizing: content-box; color: red !important; font-family: cursive !important; line-height: 3 !important;
    letter-spacing: 2px !important; text-transform: uppercase !important; text-align: right !important }
button, textarea, iframe, p, div { border: 4px dotted red }
body { margin: 8px; font-size: 14px }
touchable-chat { height: 620px }
"""
WATCH = """window.heard = [];
for (const name of ["event", "answer", "thread", "error", "prompt"])
  addEventListener(`touchable-${name}`, ({ detail }) => heard.push([name, detail]));
addEventListener("securitypolicyviolation", ({ violatedDirective }) => heard.push(["violation", violatedDirective]));
"""


def token(name="ann", seconds=600):
    return jwt.encode({"sub": name, "exp": time.time() + seconds}, SECRET)


class Host(Chat):
    """`tokens` are what its `/token` gives next. After those it gives a good one of `person`'s."""

    def __init__(self, page, provider):
        self.page, self.provider = page, provider
        self.files, self.tokens, self.person, self.errors = {"host.css": STYLES}, [], "ann", []
        self.app = Starlette(routes=[Route("/{name:path}", self._reply)])
        self.field, self.turns = page.locator(".composer textarea"), page.locator(".turn")
        page.on("pageerror", lambda error: self.errors.append(str(error)))
        page.add_init_script(WATCH)
        blocked = {"disableThirdPartyCookieMetadata": True, "disableThirdPartyCookieHeuristics": True}
        page.context.new_cdp_session(page).send(
            "Network.setCookieControls", {"enableThirdPartyCookieRestriction": True, **blocked}
        )

    def _reply(self, request):
        name = request.path_params["name"]
        if name == "token":
            return Response(self.tokens.pop(0) if self.tokens else token(self.person))
        mime = {"css": "text/css", "js": "text/javascript"}.get(name.rpartition(".")[2], "text/html")
        return Response(self.files.get(name), 200, {"content-security-policy": POLICY.format(self.url)}, mime)

    def open(self, body='<touchable-chat token-url="/token"></touchable-chat>'):
        head = f'<link rel="stylesheet" href="host.css"><script type="module" src="{self.url}/embed.js"></script>'
        self.files[""] = f"<!doctype html><meta charset=utf-8><title>Shop</title>{head}<body>{body}"
        self.page.goto(self.origin)

    def run(self, script, *given):
        """`chat` is the first such element."""
        return self.page.locator("touchable-chat").first.evaluate(f"async (chat, given) => {script}", *given)

    def heard(self, name):
        return [detail for kind, detail in self.page.evaluate("heard") if kind == name]
