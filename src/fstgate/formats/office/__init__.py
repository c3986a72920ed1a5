"""Word and PowerPoint files. Only the paragraphs that change are written anew."""
