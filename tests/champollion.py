"""Stands in for champollion's client: when it asks again, and what its gate refuses.

Written from the behaviour of its `api` method and its ICU, markup and length checks. It has a
parser of its own, so that it shares no fault with the code under test.
"""

import re
import time
from collections import Counter
from dataclasses import dataclass, field

import httpx

TRIES = 4
_OPENING = re.compile(r"\{\s*([^\s,{}]+)\s*,\s*(plural|selectordinal|select)\s*,\s*(offset:\d+)?")
_SELECTOR = re.compile(r"\s*([^\s{}]+)\s*\{")
_ARGUMENT = re.compile(r"\{\s*([^\s,{}]+)\s*(?:,\s*(\w+)[^{}]*)?\}")


@dataclass
class Client:
    url: str
    timeout: float = 30.0
    sleep: object = time.sleep
    statuses: list = field(default_factory=list)
    last: dict = field(default_factory=dict)

    def sync(self, keys):
        """The translations that it would write."""
        return {key: text for key, text in self.ask(keys).items() if not refusals(keys[key], text)}

    def ask(self, keys):
        body = {"source_locale": "en", "target_locale": "crk", "method": "default", "keys": keys}
        headers = {"Authorization": "Bearer local-no-token", "User-Agent": "champollion"}
        for attempt in range(TRIES):
            try:
                reply = httpx.post(
                    self.url, json=body, headers=headers, timeout=self.timeout, trust_env=False
                )
            except httpx.TimeoutException:
                continue
            self.statuses.append(reply.status_code)
            if reply.status_code != 429 and reply.status_code < 500:
                self.last = reply.json()
                return self.last.get("translations", {})  # `retry` in a 207 is never read
            told = reply.headers.get("Retry-After") if reply.status_code == 429 else None
            if attempt < TRIES - 1:
                self.sleep(int(told) if told else 2**attempt)
        return {}


@dataclass
class Level:
    """`parts` are text, ("#",), (name, type) for an argument, and Choices."""

    parts: list
    raw: str

    @property
    def choices(self):
        return [part for part in self.parts if isinstance(part, Choice)]

    def arguments(self):
        inner = (one.arguments() for choice in self.choices for one in choice.options.values())
        return {p for p in self.parts if isinstance(p, tuple) and len(p) == 2}.union(*inner)


@dataclass
class Choice:
    name: str
    kind: str
    offset: str | None
    options: dict


def parse(text, at=0, counted=False):
    start, parts = at, []
    quoted = re.compile(f"'([{{}}{'#' * counted}](?:[^']|'')*)'?")
    while at < len(text) and text[at] != "}":
        if found := _OPENING.match(text, at):
            at, options = found.end(), {}
            while selector := _SELECTOR.match(text, at):
                option = parse(text, selector.end(), counted or found[2] != "select")
                options[selector[1]], at = option, selector.end() + len(option.raw) + 1
            parts.append(Choice(*found.groups(), options))
            at = text.index("}", at) + 1
        elif found := _ARGUMENT.match(text, at):
            parts.append(found.groups())
            at = found.end()
        elif found := quoted.match(text, at):
            parts.append(found[1].replace("''", "'"))
            at = found.end()
        else:
            parts.append(("#",) if counted and text[at] == "#" else text[at])
            at += 2 if text.startswith("''", at) else 1
    return Level(parts, text[start:at])


def shown(level, values, count=None):
    """What a reader sees. A count of 1 is `one`, and every other is `other`."""
    text = ""
    for part in level.parts:
        if isinstance(part, Choice):
            value = values[part.name]
            if part.kind == "select":
                wanted, inner = [value], count
            else:
                inner = value - int((part.offset or ":0").split(":")[1])
                wanted = [f"={value}", "one" if inner == 1 else "other"]
            selector = next(one for one in [*wanted, "other"] if one in part.options)
            text += shown(part.options[selector], values, inner)
        elif isinstance(part, tuple):
            text += str(count if part == ("#",) else values.get(part[0], part[0]))
        else:
            text += part
    return text


def refusals(source, text):
    ours, theirs = parse(source), parse(text)
    found = list(_compare(ours, theirs))
    if ours.arguments() != theirs.arguments():
        found.append("arguments")
    if not ours.choices and _tags(source) != _tags(text):
        found.append("markup")
    if len(text) > max(4 * len(source), len(source) + 20):
        found.append("length")
    return found


def _compare(ours, theirs):
    left = theirs.choices
    for choice in ours.choices:
        twin = next((one for one in left if one.name == choice.name), None)
        left = [one for one in left if one is not twin]
        if twin is None or (twin.kind, twin.offset) != (choice.kind, choice.offset):
            yield "choices"
            continue
        added = set(twin.options) - set(choice.options)
        if set(choice.options) - set(twin.options) or (choice.kind == "select" and added):
            yield "selectors"
        for selector, option in twin.options.items():
            like = choice.options.get(selector) or choice.options["other"]
            yield from _compare(like, option)
            spelled = choice.kind == "select" or re.match("zero|one|two|=", selector)
            if ("#",) in like.parts and ("#",) not in option.parts and not spelled:
                yield "count"
            if not (like.choices and option.choices) and _tags(like.raw) != _tags(option.raw):
                yield "markup"
    if left:
        yield "choices"


def _tags(text):
    return Counter(re.findall(r"</?\w+", text))
