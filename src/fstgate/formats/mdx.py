"""MDX: Markdown with components in it. Their text is translated, and no code or property is."""

from fstgate.formats import markdown
from fstgate.formats.prose import Prose


class Mdx(markdown.Markdown):
    def parse(self, text: str) -> Prose:
        return markdown.parse(text, mdx=True)
