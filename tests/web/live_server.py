"""The whole server in this process, on a free port, and a plain HTTP client for it."""

import http.client
import json
import time
from contextlib import ExitStack, closing, contextmanager
from urllib.parse import urlencode

from tableside.settings import Settings
from tableside.wiring import running
from tests.waiting import PATIENCE_S

HOST_NAME = "tableside.test"
TOKEN = "a-token-for-tests"


class Client:
    """Keeps its cookie, as a browser would, and follows no redirect."""

    def __init__(self, port, headers=None):
        self.port, self.headers = port, dict(headers or {})
        self.last_headers = None

    def request(self, method, path, body=None, headers=None, form=None):
        headers = {**self.headers, **(headers or {})}
        if form is not None:
            body, headers["Content-Type"] = urlencode(form, doseq=True), "application/x-www-form-urlencoded"
        elif isinstance(body, dict | list):
            body, headers["Content-Type"] = json.dumps(body), "application/json"
        with closing(http.client.HTTPConnection("127.0.0.1", self.port, timeout=PATIENCE_S)) as connection:
            connection.request(method, path, body, {name: value for name, value in headers.items() if value})
            response = connection.getresponse()
            data, self.last_headers = response.read(), response.headers
        if cookie := response.headers.get("Set-Cookie"):
            self.headers["Cookie"] = cookie.partition(";")[0]
        kind = response.headers.get_content_type()
        if kind == "application/json" and data:
            return response.status, json.loads(data)
        return response.status, data if kind.startswith("image/") else data.decode(errors="replace")

    def get(self, path, **more):
        return self.request("GET", path, **more)

    def post(self, path, body=None, **more):
        return self.request("POST", path, body, **more)

    @contextmanager
    def stream(self, path):
        with closing(http.client.HTTPConnection("127.0.0.1", self.port, timeout=PATIENCE_S)) as connection:
            connection.request("GET", path, headers=self.headers)
            with connection.getresponse() as response:
                yield Stream(response)


class Stream:
    def __init__(self, response):
        self.response, self.status = response, response.status

    def next(self):
        """The next event's data, or None when the stream has ended."""
        deadline = time.monotonic() + PATIENCE_S
        for line in self.response:
            assert time.monotonic() < deadline, "no event came"
            if line.startswith(b"data: {"):
                return json.loads(line[6:])
        return None


class LiveServer:
    def __init__(self, demo=False, **settings):
        self._stack = ExitStack()
        settings = Settings(**{"host": "127.0.0.1", "port": 0, "token": TOKEN, **settings})
        self.wiring = self._stack.enter_context(running(settings, demo=demo))
        self.table, self.site, self.data = self.wiring.table, self.wiring.site, self.wiring.data
        self.port, self.pin = self.wiring.port, self.wiring.new_pin
        self.url, self.local = f"http://{HOST_NAME}:{self.port}", f"http://127.0.0.1:{self.port}"
        self.script = Client(self.port, {"Authorization": f"Bearer {TOKEN}"})
        self.request = self.script.request

    @property
    def code(self):
        return self.site.door.code()

    def stop(self):
        self._stack.close()

    def stranger(self):
        """As if from across the network, which a test cannot really be."""
        return Client(self.port, {"X-Forwarded-For": "192.0.2.7"})

    def phone(self):
        client = self.stranger()
        assert client.get(f"/join/{self.code}")[0] == 303
        return client

    def host(self):
        client = self.stranger()
        assert client.post("/pin", form={"pin": self.pin})[0] == 303
        return client

    def start(self, game, players, **options):
        status, standing = self.script.post("/api/match", {"game": game, "players": players, "options": options})
        assert status == 201, standing
        return standing

    def act(self, action):
        status, standing = self.script.post("/api/actions", action)
        assert status == 200, standing
        return standing

    def throw(self, **holes):
        return self.act({"do": "throw", "holes": holes})

    def state(self):
        return self.script.get("/api/state")[1]
