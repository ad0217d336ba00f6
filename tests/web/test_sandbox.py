"""What a widget cannot do. Every address here is a socket that the test itself opens on loopback."""

import selectors
import socket

import pytest
from playwright.sync_api import expect

from renderers.check import check
from renderers.output.document import standalone
from renderers.widget import Context
from tests.client import sample
from tests.servers import wait_for
from tests.web.chat import custom

POST = "parent.postMessage({}, {{targetOrigin: '*', includeUserActivation: true}})"
MARKUP = "</script><img src=x onerror=\"document.title='hit'\"></style>"


def readable(sockets, seconds):
    with selectors.DefaultSelector() as selector:
        for one in sockets:
            selector.register(one, selectors.EVENT_READ)
        return [key.fileobj for key, _ in selector.select(seconds)]


class Listener:
    """Notices any TCP connection or UDP datagram, be it a request or only a warm-up."""

    def __init__(self):
        self.tcp = socket.create_server(("127.0.0.1", 0))
        self.udp = socket.socket(type=socket.SOCK_DGRAM)
        self.udp.bind(("127.0.0.1", 0))
        self.url = f"http://127.0.0.1:{self.tcp.getsockname()[1]}/"
        self.stun = f"stun:127.0.0.1:{self.udp.getsockname()[1]}"

    def reached(self, seconds=0.7):
        return [ready.type.name for ready in readable([self.tcp, self.udp], seconds)]

    def heard(self):
        """Every byte that arrived, on any connection or as a datagram."""
        received = b""
        while ready := readable([self.tcp, self.udp], 0.5):
            with ready[0].accept()[0] if ready[0] is self.tcp else ready[0].dup() as connection:
                received += connection.recv(4096) if readable([connection], 0.2) else b""
        return received

    def undisturbed_by(self, page):
        """A saved file has no headers, and only a header stops Chromium from opening a connection, unused."""
        return self.heard() == b"" if page.url.startswith("file:") else self.reached() == []

    @property
    def call(self):
        return (
            f"const c = new RTCPeerConnection({{iceServers: [{{urls: '{self.stun}'}}]}});"
            "c.createDataChannel('d'); c.setLocalDescription(); window.kept = c"
        )


@pytest.fixture
def listener():
    opened = Listener()
    with opened.tcp, opened.udp:
        yield opened


@pytest.fixture(params=["page", "file"])
def run(request, page, tmp_path):
    """Runs a free-form widget in the chat page, or as a saved file, and gives its inner frame."""
    if request.param == "page":
        chat = request.getfixturevalue("chat")
        yield chat.run
        chat.errors.clear()
        return

    def saved(spec):
        (tmp_path / "w.html").write_text(standalone(check(spec, Context())), encoding="utf-8")
        page.goto((tmp_path / "w.html").as_uri())
        return page.locator("iframe").element_handle().content_frame()

    yield saved


def attempts(*statements):
    """A script that tries each statement, and shows the places of those that were not refused."""
    tries = "".join(f"try {{ {code}; done.push({place}) }} catch {{}}\n" for place, code in enumerate(statements))
    return f"const done = [];\n{tries}document.querySelector('output').textContent = `done: [${{done}}]`"


def test_the_listener_notices_a_page_that_is_not_sandboxed(page, listener):
    page.evaluate(f"() => {{ new Image().src = '{listener.url}'; {listener.call} }}")
    wait_for(lambda: listener.reached() == ["SOCK_STREAM", "SOCK_DGRAM"])
    page.close()
    assert b"GET / HTTP" in listener.heard()


def test_a_widget_cannot_read_the_page_its_cookies_or_its_storage(run):
    reads = ["top.document.title", "parent.document.title", "top.location.href", "document.cookie"]
    reads += ["parent.localStorage.length", "sessionStorage.length", "top.localStorage.length", "indexedDB.open('a')"]
    expect(run(custom("<output></output>", attempts("1", *reads))).locator("output")).to_have_text("done: [0]")


def test_a_widget_reaches_no_server(run, page, listener):
    url = listener.url
    html = f"""<output></output><img src={url}><link rel=stylesheet href={url}><link rel=prefetch href={url}>
        <link rel=preconnect href={url}><iframe src={url}></iframe><object data={url}></object>
        <video src={url} poster={url}></video><script src={url}></script><svg><image href="{url}"/></svg>
        <form action={url}></form><a href={url} ping={url}>a</a>"""
    css = f"@import '{url}'; @font-face {{font-family: f; src: url({url})}} * {{font: 1em f; background: url({url})}}"
    script = attempts(
        f"fetch('{url}', {{mode: 'no-cors'}}).catch(() => {{}})",
        f"const x = new XMLHttpRequest(); x.open('GET', '{url}'); x.send()",
        f"new WebSocket('{url.replace('http', 'ws')}')",
        f"new EventSource('{url}')",
        f"navigator.sendBeacon('{url}', 'x')",
        f"import('{url}').catch(() => {{}})",
        f"new Worker(URL.createObjectURL(new Blob([`fetch('{url}')`])))",
        f"open('{url}')",
        "document.forms[0].submit()",
        "document.querySelector('a').click()",
        listener.call,
        f"document.body.appendChild(document.createElement('iframe')).srcdoc = `<script>{listener.call}</script>`",
        f"document.body.appendChild(document.createElement('iframe')).srcdoc = `<link rel=preconnect href={url}>`",
    )
    expect(run(custom(html, script, css=css)).locator("output")).to_contain_text("done")
    assert listener.undisturbed_by(page)


def test_markup_alone_opens_no_connection_even_in_a_saved_file(run, listener):
    url = listener.url
    html = f"""<output>Here</output><LINK rel=preconnect href={url}><iframe src={url}></iframe>
        <meta http-equiv=refresh content="0;url={url}"><object data={url}></object>"""
    expect(run(custom(html)).locator("output")).to_have_text("Here")
    assert listener.reached() == []


def test_a_widget_cannot_navigate_the_page_its_card_or_itself(run, page, listener):
    moves = attempts(f"top.location = '{listener.url}'", f"parent.location = '{listener.url}'")
    leave = f"<button onclick=\"location = '{listener.url}'\">Leave</button>"
    inner = run(custom(f"<output></output>{leave}", moves))
    expect(inner.locator("output")).to_have_text("done: []")
    address = page.url
    inner.get_by_role("button").click()
    assert listener.undisturbed_by(page) and page.url == address


@pytest.mark.parametrize("target", ["another server", "another route"])
def test_even_a_card_that_was_taken_over_cannot_navigate_itself(chat, listener, target):
    widget = chat.show(sample("refund"))
    answered = []
    chat.page.on("response", lambda response: answered.append(response.url))
    widget.evaluate("url => { location = url }", listener.url if target == "another server" else f"{chat.url}/healthz")
    expect(chat.turns.last).to_contain_text("tried to open another page")
    assert listener.reached() == [] and not [url for url in answered if "healthz" in url]


def test_a_turn_needs_a_click_in_that_widget_and_a_click_gives_one_turn(chat, provider):
    # It asks at once, while the Enter that sent the question is fresh: with the focus, by its own click, and directly.
    script = f"""const ask = () => {{ for (const n of [1, 2, 3]) sendPrompt('Turn ' + n) }};
        focus(); b.focus(); ask(); b.click(); onkeydown = ask;
        const forged = {{type: 'prompt', text: 'Forged'}};
        {POST.format("forged")}; {POST.format("forged").replace("parent", "top")}"""
    inner = chat.run(custom("<button id=b onclick=ask()>Go</button>", script))
    inner.get_by_role("button").press("ArrowLeft")
    chat.page.wait_for_timeout(500)
    assert chat.turns.count() == 1 and chat.page.locator(".offer").count() == 0
    provider.answer("Done")
    inner.get_by_role("button").click()
    chat.settle(2)
    chat.page.wait_for_timeout(300)
    expect(chat.page.locator(".question")).to_have_text(["Show it", "Turn 1"])


def test_the_page_itself_refuses_a_prompt_from_a_frame_that_was_not_touched(chat, routings):
    forged = (
        "focus();"
        + POST.format("{type: 'prompt', text: 'Forged'}")
        + "; parent.postMessage({type: 'prompt', text: 'Plain'}, '*')"
    )
    # Playwright's own evaluation counts as a gesture, so the script is served as the frame, and the frame left alone.
    chat.page.route(
        "**/frames/diagram",
        lambda route: route.fulfill(
            content_type="text/html", body=f"<script>setInterval(() => {{{forged}}}, 50)</script>"
        ),
    )
    chat.provider.answer(sample("refund"))
    chat.send("Draw it")
    chat.page.wait_for_timeout(1500)
    chat.page.mouse.click(600, 30)
    chat.page.wait_for_timeout(300)
    assert len(routings) == 1
    assert chat.page.locator(".offer").count() == 0
    chat.provider.answer("Done")
    chat.page.mouse.click(600, 300)
    expect(chat.page.locator(".question")).to_have_text(["Draw it", "Forged"])


def test_the_bridge_drops_what_is_malformed_too_large_or_too_frequent(chat, provider):
    widget = chat.show(sample("refund"))
    opened = []
    chat.page.on("popup", opened.append)
    chat.page.on("download", opened.append)
    widget.locator("h1").click()
    bad = """[null, 7, {type: 'constructor'}, {type: 'prompt'}, {type: 'prompt', text: ' '},
        {type: 'prompt', text: ['a']}, {type: 'prompt', text: 'a'.repeat(4001)},
        {type: 'link', url: 'javascript:1'}, {type: 'link', url: 'http://127.0.0.1/'},
        {type: 'download', name: 'a.exe', mime: 'image/png', base64: 'AAAA'}, {type: 'height', height: NaN},
        {type: 'state', state: {big: 'a'.repeat(100000)}}, {type: 'export', format: 'exe', state: {}}]"""
    widget.evaluate(f"for (const message of {bad}) {POST.format('message')}")
    chat.page.evaluate("postMessage({type: 'prompt', text: 'From the page'}, {includeUserActivation: true})")
    chat.page.wait_for_timeout(300)
    assert (chat.turns.count(), opened, chat.stored()["controls"]) == (1, [], {})

    provider.answer("Done")
    widget.evaluate(f"for (const text of ['One', 'Two']) {POST.format('{type: `prompt`, text}')}")
    chat.settle(2)
    expect(chat.page.locator(".offer blockquote")).to_have_text("Two")
    widget.evaluate(f"for (let n = 1; n <= 5000; n++) {POST.format('{type: `state`, state: {n}}')}")
    chat.page.wait_for_timeout(500)
    (state,) = wait_for(lambda: chat.stored()["controls"]).values()
    assert state["n"] < 5000


def test_text_in_any_field_stays_text(chat):
    specs = [
        {"form": "diagram", "edges": [[MARKUP, "B", MARKUP]]},
        {"form": "map", "places": [{"name": MARKUP, "lat": 1, "lon": 1, "note": MARKUP}]},
        {
            "form": "scene",
            "inputs": [{"name": "a", "label": MARKUP, "value": 1, "min": 0, "max": 2, "unit": "<img src=x>"}],
            "groups": [{"parts": [{"shape": "box", "size": [1, 1, 1], "color": "</style><img>", "label": MARKUP}]}],
        },
        custom("<p>Hello</p>", placeholderMessages=[MARKUP]),
    ]
    for spec in specs:
        widget = chat.show(spec | {"title": MARKUP, "say": MARKUP})
        expect(widget.locator("h1")).to_have_text(MARKUP)
        assert widget.locator("img").count() == 0 and widget.title() != "hit"
    assert chat.turns.locator("img").count() == 0
