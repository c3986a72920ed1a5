"""Seeded random grammars, as their authors would write them for foma, HFST and lttoolbox."""

import itertools

from tests.fst.oracles import FLAGS

LETTERS = "abî-"
WORDS = ["".join(word) for size in range(1, 5) for word in itertools.product(LETTERS, repeat=size)]


def grammar(chance, *, wild=True):
    """A regular expression that foma and hfst-regexp2fst both read. `wild` adds foma's oddities."""
    rule = chance.choice(["", "", ' .o. ["a" -> "î" || _ "b"]', ' .o. ["ab" -> "a" "b"]'])
    return _regex(chance, chance.randint(2, 4), wild) + rule


def _regex(chance, depth, wild):
    if depth == 0 or chance.random() < 0.1:
        return _arc(chance, wild)
    one, other = (_regex(chance, depth - 1, wild) for _ in range(2))
    letter = f'"{chance.choice(LETTERS)}"'
    shapes = [f"[{one} {other}]"] * 3 + [f"[{one} | {other}]"] * 3
    # Each round of a loop reads a letter. Otherwise a word has endless readings.
    return chance.choice([*shapes, f"({one})", f"[{letter} {one}]*", f"[{one} {letter}]+"])


def _arc(chance, wild):
    lower = f'"{chance.choice([*LETTERS, *LETTERS, "ab"])}"'
    upper = f'"{chance.choice(["x", "+N", "+Pl", "PV/ki+", " ", "0", "bî", *LETTERS])}"'
    flag = f'"{chance.choice(FLAGS)}"'
    arcs = [lower] * 4 + [f"{upper}:{lower}", f"{upper}:0", f"0:{lower}", flag] * 2
    odd = ["?", f"?:{lower}", f"{upper}:?", f"{flag}:0", f"0:{flag}", f"{flag}:{lower}"]
    return chance.choice(arcs + [*odd, f"{upper}:{flag}"] * wild)


def dictionary(chance):
    """The paradigms and sections of a .dix file."""

    def entry(paradigms):
        left, right = ("".join(chance.choices("abî", k=chance.randint(1, 2))) for _ in "lr")
        tag = chance.choice(["", '<s n="N"/>', '<s n="N"/><s n="Pl"/>', "<j/>"])
        parts = [chance.choice([f"<i>{left}</i>", f"<p><l>{left}</l><r>{right}{tag}</r></p>"])]
        extras = ["<re>[ab]*</re>", "<re>(aî)+b?</re>", '<p><l/><r><s n="Pl"/></r></p>']
        extras += [f'<par n="p{number}"/>' for number in range(paradigms)] * 2
        parts += chance.choices(extras, k=chance.randint(0, 2))
        return f'<e w="{chance.choice([0, 0, 0.5, 2])}">{"".join(parts)}</e>'

    def entries(paradigms):
        return "".join(entry(paradigms) for _ in range(chance.randint(1, 4)))

    paradigms = "".join(f'<pardef n="p{n}">{entries(n)}</pardef>' for n in range(3))
    sections = "".join(
        f'<section id="s{n}" type="standard">{entries(3)}</section>'
        for n in range(chance.randint(1, 3))
    )
    return (
        '<dictionary><alphabet>abî</alphabet><sdefs><sdef n="N"/><sdef n="Pl"/></sdefs>'
        f"<pardefs>{paradigms}</pardefs>{sections}</dictionary>"
    )
