"""Drives the system's Firefox over Marionette, its own WebDriver protocol. Playwright needs a build of its own."""

import json
import socket
import subprocess
from contextlib import contextmanager, suppress

from tests import programs, servers


class Firefox:
    def __init__(self, connection):
        self._wire = connection.makefile("rwb")
        self._read()
        self.call("NewSession", timeouts={"implicit": 20_000})

    def _read(self):
        size = b"".join(iter(lambda: self._wire.read(1) or b":", b":"))
        return json.loads(self._wire.read(int(size)))

    def call(self, command, **parameters):
        message = json.dumps([0, 0, f"WebDriver:{command}", parameters]).encode()
        self._wire.write(b"%d:%s" % (len(message), message))
        self._wire.flush()
        *_, error, result = self._read()
        if error:
            raise LookupError(error["message"])
        return result.get("value", result) if isinstance(result, dict) else result

    def find(self, selector):
        (element,) = self.call("FindElement", using="css selector", value=selector).values()
        return element

    def click(self, selector):
        self.call("ElementClick", id=self.find(selector))

    def type(self, selector, keys):
        self.call("ElementSendKeys", id=self.find(selector), text=keys)

    def run(self, script):
        return self.call("ExecuteScript", script=script, args=[])

    def sees(self, text):
        def shown():
            with suppress(LookupError):
                return text in (self.run("return document.body.innerText") or "")  # a loading frame gives None

        return servers.wait_for(shown)

    def enter(self, *frames):
        """Goes to the page, and then into each of these frames in turn."""
        self.call("SwitchToFrame", id=None)
        for selector in frames:
            self.call("SwitchToFrame", element=self.find(selector))


@contextmanager
def launched(profile):
    port = servers.free_port()
    # Whatever Firefox would fetch for itself goes to a proxy on loopback that is not there. Loopback is never proxied.
    proxy = {
        "network.proxy.type": 1,
        "network.proxy.socks": "127.0.0.1",
        "network.proxy.socks_port": servers.free_port(),
    }
    preferences = {"marionette.port": port, "network.proxy.failover_direct": False, **proxy}
    (profile / "user.js").write_text("".join(f'user_pref("{k}", {json.dumps(v)});\n' for k, v in preferences.items()))
    command = [programs.find("firefox-esr"), "--headless", "--marionette", "--profile", profile]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        try:
            servers.wait_for(lambda: servers.is_up(f"http://127.0.0.1:{port}"), 120)
            with socket.create_connection(("127.0.0.1", port)) as connection:
                yield Firefox(connection)
        finally:
            process.terminate()
