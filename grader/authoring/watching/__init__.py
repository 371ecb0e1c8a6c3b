"""Decides, from a model answer's runs, which of its lines a question watches."""
