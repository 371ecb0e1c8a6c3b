"""Frozen, typed records that pass between the stages."""
