"""The real server, in its own process on loopback."""

import json
import os
import subprocess
import time
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

import httpx

from tests.command import COMMAND, flags


def until(probe, seconds=60):
    end = time.monotonic() + seconds
    while not (found := probe()):
        assert time.monotonic() < end, "it never happened"
        time.sleep(0.05)
    return found


@dataclass
class Running:
    process: subprocess.Popen
    log_file: Path
    url: str = ""
    http: httpx.Client | None = None

    def log(self):
        return [json.loads(line) for line in self.log_file.read_text().split("\n")[:-1]]

    def translate(self, keys, **fields):
        return self.http.post("/translate", json={"keys": keys, **fields})

    def listed(self, name, **query):
        return self.http.get(f"/review/api/{name}", params=query).json()["items"]

    def get(self, route, **query):
        return self.http.get(f"/review/api/{route}", params=query)

    def post(self, route, **fields):
        return self.http.post(f"/review/api/{route}", json=fields)

    def upload(self, name, data, what="document", **query):
        return self.http.post(
            f"/review/api/manage/upload/{what}",
            params={"name": name, **query},
            content=data,
            headers={"Content-Type": "application/octet-stream"},
        )

    def documents(self):
        return self.get("documents").json()["documents"]

    def finish(self, document):
        """Starts a document, and gives how it stands when it has run."""
        assert self.post("manage/start", ids=[document]).status_code == 200
        while (own := {one["id"]: one for one in self.documents()}[document])["progress"]:
            time.sleep(0.05)
        return own

    def card(self, key="", **fields):
        return self.post("question", **{"visitor": "one", "key": key} | fields).json()["card"]

    def answer(self, card, texts=None, **fields):
        own = {name: card[name] for name in ("key", "seen", "base")}
        typed = {"texts": card["start"] if texts is None else texts, "reviewer": "Ann"}
        return self.post("answer", **own | typed | fields)

    def decide(self, name, **fields):
        return self.http.post(
            f"/review/api/decide-{name}", json={"reviewer": "Ann", "seen": 0} | fields
        )


@contextmanager
def serving(*arguments, env=None, **options):
    with TemporaryDirectory() as folder, (Path(folder) / "log").open("w") as log:
        command = [*COMMAND, "serve", "--port", "0", *arguments, *flags(**options)]
        process = subprocess.Popen(command, stderr=log, env=os.environ | (env or {}))
        server = Running(process, Path(log.name))
        try:
            while not (urls := [line["url"] for line in server.log() if "url" in line]):
                assert process.poll() is None, server.log_file.read_text()
                time.sleep(0.02)
            server.url = urls[0]
            with httpx.Client(base_url=server.url, timeout=60, trust_env=False) as server.http:
                yield server
        finally:
            process.terminate()
            process.wait(60)
