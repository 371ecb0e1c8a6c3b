"""`grader new` and `grader verify`."""

import click


@click.command()
def new() -> None:
    """Draft a paper."""


@click.command()
def verify() -> None:
    """Prove a paper."""
