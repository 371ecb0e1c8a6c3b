"""Writes task_specs/index.json. Run it after changing a bundled paper or a file that one names."""

from grader.handins.catalogue import INDEX_FILE, index_text
from grader.paper.finding import bundled_folders

if __name__ == "__main__":
    (bundled_folders()[0] / INDEX_FILE).write_text(index_text(), encoding="utf-8", newline="\n")
