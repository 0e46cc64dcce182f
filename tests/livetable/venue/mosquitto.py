"""A real broker on loopback, and a client that writes down all that it carries."""

import socket
import subprocess
from contextlib import contextmanager

from paho.mqtt.client import Client
from paho.mqtt.enums import CallbackAPIVersion

from tests import needs
from tests.waiting import until


class Mosquitto:
    def __init__(self, folder):
        self._program, self._folder, self._process = needs.program("mosquitto"), folder, None
        with socket.create_server(("127.0.0.1", 0)) as free:
            self.port = free.getsockname()[1]
        self.url = f"mqtt://127.0.0.1:{self.port}"

    def start(self, anonymous=True):
        config, log = self._folder / "mosquitto.conf", self._folder / "mosquitto.log"
        config.write_text(f"listener {self.port} 127.0.0.1\nallow_anonymous {str(anonymous).lower()}\n")
        with log.open("w") as file:
            self._process = subprocess.Popen([self._program, "-c", config], stderr=file)
        until(lambda: " running" in log.read_text())

    def kill(self):
        if self._process:
            self._process.kill()
            self._process.wait()

    @contextmanager
    def listener(self):
        """The client's `heard` lists each message's topic, text and whether it was retained."""
        client, subscribed = Client(CallbackAPIVersion.VERSION2), []
        client.heard = []
        client.on_subscribe = lambda *_: subscribed.append(True)
        client.on_message = lambda _, __, got: client.heard.append((got.topic, got.payload.decode(), got.retain))
        client.connect("127.0.0.1", self.port)
        client.subscribe("#")
        client.loop_start()
        try:
            until(lambda: subscribed)
            yield client
        finally:
            client.disconnect()
            client.loop_stop()
