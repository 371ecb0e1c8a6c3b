"""The small edits that might put a wrong program right."""
