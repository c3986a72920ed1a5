"""`fstgate review export FILE.jsonl`"""

from pathlib import Path

from fstgate.cli.output import say
from fstgate.errors import InputError
from fstgate.pipeline.prompts import plain_instruction
from fstgate.project.resources import identified
from fstgate.project.vocabulary import read_all
from fstgate.review.training import approved_examples, write_examples
from fstgate.translator import Translator


def export_examples(translator: Translator, path: Path, *, local: bool) -> None:
    workspace = translator.workspace()
    project, deriver = workspace.project, workspace.stored_only
    resources = [identified(one, project.pack) for one in project.resources.all()]
    lists = (one for one in resources if one.role in ("glossary", "dictionary", "memory"))
    licensed = read_all((one for one in lists if one.licence), project.gate)
    examples = approved_examples(deriver, licensed, local=local)
    for why, count in examples.left_out.items():
        say(f"Left out {count:,}: {why}.")
    if not examples.pairs:
        raise InputError(f"There is no approved sentence to write, so {path} was not written.")
    system = plain_instruction(project.source.name, project.pack.name)
    manifest = write_examples(deriver, path, examples, system, resources)
    marked = " It holds local_only text, and is marked so." * examples.local_only
    say(f"Wrote {path}: {len(examples.pairs):,} pairs, with their terms in {manifest}.{marked}")
