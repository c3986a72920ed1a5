"""Follows the items of lists, whose keys are only their places."""

from collections import Counter, defaultdict, deque
from collections.abc import Collection, Iterator, Mapping

from fstgate.formats.catalog import Key
from fstgate.localize.diff import differences

Hashes = Mapping[Key, str]
Items = dict[int, dict[Key, str]]
"""By place, the hash of each value in an item, under its key within the item."""


class Shifts:
    """Where the keys of `old` are in `new`, going by the hashes of their values.

    An item that has no place in `new` goes behind the rest if it has a `precious` key, and is
    otherwise dropped. An item with a `spare` key has gone there before.
    """

    def __init__(
        self,
        old: Hashes,
        new: Hashes,
        lists: Collection[Key],
        precious: Collection[Key] = (),
        spare: Collection[Key] = (),
    ) -> None:
        self._lists, self._precious, self._spare = lists, precious, spare
        self.keys: dict[Key, Key | None] = {}
        """The keys that change. None is for those of a dropped item."""
        self.places: dict[Key, dict[str, str]] = {}
        """For each list that changes, under its old key: the new place of each item that stays."""
        if lists:
            self._table(old, new, (), ())

    def _table(self, old: Hashes, new: Hashes, was: Key, now: Key) -> None:
        if was != now:
            self.keys.update({was + key: now + key for key in old})
        before, after = self._lists_in(old, now), self._lists_in(new, now)
        for key, items in before.items():
            self._list(items, after.get(key, {}), was + key, now + key)

    def _lists_in(self, hashes: Hashes, now: Key) -> dict[Key, Items]:
        """The outermost lists."""
        found: dict[Key, Items] = defaultdict(lambda: defaultdict(dict))
        for key, own in hashes.items():
            for depth, part in enumerate(key):
                if part.isdecimal() and now + key[:depth] in self._lists:
                    found[key[:depth]][int(part)][key[depth + 1 :]] = own
                    break
        return found

    def _list(self, old: Items, new: Items, was: Key, now: Key) -> None:
        if all(at in new and item.items() <= new[at].items() for at, item in old.items()):
            return

        def having(keys: Collection[Key]) -> set[int]:
            return {at for at in old if any((*was, str(at), *key) in keys for key in old[at])}

        precious = having(self._precious)
        found = _paired(old, new, precious, having(self._spare))
        behind = enumerate(sorted(precious - found.keys()), max(new, default=-1) + 1)
        found |= {at: place for place, at in behind}
        if any(found.get(at) != at for at in old):
            self.places[was] = {str(at): str(place) for at, place in found.items()}
        for at, item in old.items():
            if (place := found.get(at)) is None:
                self.keys.update({(*was, str(at), *key): None for key in item})
            else:
                self._table(item, new.get(place, {}), (*was, str(at)), (*now, str(place)))


def _paired(old: Items, new: Items, precious: set[int], spare: set[int]) -> dict[int, int]:
    """The new place of each old item: the same one, else one like it, else one in its stead."""
    found: dict[int, int] = {}
    changed = []
    for same, before, after in differences(_wholes(old), _wholes(new)):
        if same:
            found.update((a, b) for a, b in zip(before, after, strict=True) if a in old)
        else:
            changed.append((before, after))
    for marks in (_whole, _values):
        taken = set(found.values())
        free = {at: item for at, item in new.items() if at not in taken}
        lost = {at: item for at, item in old.items() if at not in found}
        found.update(_alike(marks(lost), marks(free)))
    taken = set(found.values())
    for before, after in changed:
        gone = [at for at in before if at not in found and at not in spare]
        come = [at for at in after if at not in taken]
        # If items came or went too, a person's text may belong to any of them.
        sure = len(gone) == len(come)
        pairs = zip(gone, come, strict=False)
        found.update((a, b) for a, b in pairs if a in old and (sure or a not in precious))
    return found


def _wholes(items: Items) -> list[str]:
    return [str(sorted(items.get(at, {}).items())) for at in range(max(items, default=-1) + 1)]


def _whole(items: Items) -> dict[int, list[str]]:
    return {at: [str(sorted(item.items()))] for at, item in items.items()}


def _values(items: Items) -> dict[int, list[str]]:
    """What tells each item from the others. A value that many have, such as "More", does not."""
    seen = Counter(value for item in items.values() for value in set(item.values()))
    return {at: [own for own in item.values() if seen[own] == 1] for at, item in items.items()}


def _alike(old: dict[int, list[str]], new: dict[int, list[str]]) -> Iterator[tuple[int, int]]:
    """Pairs of items that share marks, those that share the most first."""
    holders: dict[str, deque[int]] = defaultdict(deque)
    for at, marks in new.items():
        for mark in marks:
            holders[mark].append(at)
    shared = Counter(
        (at, holders[mark].popleft())
        for at, marks in old.items()
        for mark in marks
        if holders[mark]
    )
    left, right = set(old), set(new)
    for (at, place), _ in shared.most_common():
        if at in left and place in right:
            left.remove(at)
            right.remove(place)
            yield at, place
