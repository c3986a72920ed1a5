"""Real Firefox, driven over Marionette, its own protocol: `length:[0, id, command, parameters]`."""

import json
import socket
import subprocess
from contextlib import contextmanager

from tests import needs
from tests.server.running import until

PREFERENCES = {"marionette.port": 0, "network.dns.disabled": True, "network.proxy.type": 0}
ENTER = "\ue007"


class Firefox:
    def __init__(self, connection):
        self._connection, self._replies = connection, connection.makefile("rb")
        self._read()  # its greeting
        self.send("NewSession", timeouts={"implicit": 30_000})

    def send(self, command, **parameters):
        data = json.dumps([0, 1, f"WebDriver:{command}", parameters]).encode()
        self._connection.sendall(b"%d:%s" % (len(data), data))
        _, _, error, result = self._read()
        assert error is None, error
        return result.get("value") if isinstance(result, dict) else result

    def script(self, text, *args):
        return self.send("ExecuteScript", script=text, args=args, sandbox=None)

    def wait_for(self, selector, text):
        read = "const n = document.querySelector(arguments[0]); return n?.value || n?.innerText"
        until(lambda: text in (self.script(read, selector) or ""))

    def click(self, selector):
        self.send("ElementClick", id=self._find(selector))

    def type(self, selector, text):
        self.send("ElementSendKeys", id=self._find(selector), text=text)

    def _find(self, selector):
        (found,) = self.send("FindElement", using="css selector", value=selector).values()
        return found

    def _read(self):
        length = b"".join(iter(lambda: self._replies.read(1) or b":", b":"))
        return json.loads(self._replies.read(int(length)))


@contextmanager
def firefox(profile):
    profile.mkdir()
    lines = (f"user_pref({json.dumps(k)}, {json.dumps(v)});\n" for k, v in PREFERENCES.items())
    (profile / "user.js").write_text("".join(lines))
    command = [needs.tool("firefox-esr"), "--headless", "--marionette", "--profile", profile]
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    try:
        told = profile / "MarionetteActivePort"
        port = int(until(lambda: told.exists() and told.read_text(), 120))
        with socket.create_connection(("127.0.0.1", port), timeout=120) as connection:
            yield Firefox(connection)
    finally:
        process.terminate()
        process.wait(60)
