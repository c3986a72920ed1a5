"""Finds the terms that recur in a text, and has a model propose translations for them."""
