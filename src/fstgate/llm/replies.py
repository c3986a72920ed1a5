"""Reads the items out of a model's answer. A doubtful item is left out, to be asked for again."""

import json
import re
from collections.abc import Iterator, Mapping

ITEMS_SCHEMA: Mapping[str, object] = {
    "type": "object",
    "properties": {
        "items": {
            "type": "array",
            "items": {
                "type": "object",
                "properties": {"id": {"type": "integer"}, "text": {"type": "string"}},
                "required": ["id", "text"],
                "additionalProperties": False,
            },
        }
    },
    "required": ["items"],
    "additionalProperties": False,
}

_LANDMARK = re.compile(r'\{\s*+"|<(/?)(think|thinking|reasoning)>')
_END_OF_THOUGHTS = re.compile("</(?:think|thinking|reasoning)>")
_ONLY_CLOSERS = re.compile(r"[\s\]}]*+(?:```|\Z)")
# Anything else after an item means that a stray quote ended its text early.
_AFTER_ITEM = re.compile(r"[ \t]*+(?:[,\]{}`\r\n]|\Z)")
_SURROGATE = re.compile("[\ud800-\udfff]")
# Each failure can cost a pass over the text.
_MAX_FAILURES = 256


def _without_conflicts(pairs: list[tuple[str, object]]) -> dict[str, object]:
    found = dict(pairs)
    if len(found) < len(pairs):
        found.update({key: None for key, value in pairs if value != found[key]})
    return found


_DECODER = json.JSONDecoder(strict=False, object_pairs_hook=_without_conflicts)


def read_pairs(text: str) -> list[tuple[str, str]]:
    """The ids, as strings, and texts in `{"items": [{"id": ..., "text": ...}]}`. Ids may recur."""
    pairs = dict.fromkeys(pair for found in _objects(text) for pair in _items(found))
    return [(key, answer) for key, answer in pairs if not _SURROGATE.search(key + answer)]


def is_empty_batch(text: str) -> bool:
    """Whether a reply has the right form, and no items in it."""
    return any(found.get("items") == [] for found in _objects(text))


def read_plain(text: str) -> str:
    """The answer to a request of one string, without the model's thoughts."""
    return _SURROGATE.sub("\ufffd", _END_OF_THOUGHTS.split(text)[-1]).strip()


def _objects(text: str) -> list[dict[str, object]]:
    """The outermost objects that parse, other than those in the model's thoughts."""
    objects: list[dict[str, object]] = []
    at = failures = 0
    while failures < _MAX_FAILURES and (mark := _LANDMARK.search(text, at)):
        at = mark.end()
        if mark[1]:  # some chat templates open the thoughts themselves
            objects.clear()
        elif mark[2]:
            close = text.find(f"</{mark[2]}>", at)
            at = len(text) if close < 0 else close + len(f"</{mark[2]}>")
        else:
            try:
                found, at = _decode(text, mark.start())
            except (ValueError, RecursionError):
                failures += 1
                continue
            if "text" not in found or _AFTER_ITEM.match(text, at):
                objects.append(found)
    return objects


def _decode(text: str, start: int) -> tuple[dict[str, object], int]:
    try:
        return _DECODER.raw_decode(text, start)
    except json.JSONDecodeError as error:
        body = text[start : error.pos].rstrip()
        if not (body.endswith('"') and _ONLY_CLOSERS.match(text, error.pos)):
            raise
        return _DECODER.decode(body + "}"), error.pos


def _items(found: object) -> Iterator[tuple[str, str]]:
    """The items in `found`, under whatever wrapping the model chose."""
    waiting = [found]
    for value in waiting:
        if isinstance(value, list):
            waiting.extend(value)
        elif isinstance(value, dict):
            key, answer = value.get("id"), value.get("text")
            if "items" in value:
                waiting.append(value["items"])
            elif "id" not in value:
                waiting.extend(value.values())
            elif type(key) in (int, str) and isinstance(answer, str):
                yield str(key).strip(), answer
