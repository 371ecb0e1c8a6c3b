"""A small paper, and ways to use a practice page as a student does."""

import json
import re
import shutil
from contextlib import contextmanager

import pytest

BROWSERS = {
    "Chromium": ("chromium", "chromium-browser", "google-chrome", "msedge"),
    "Firefox": ("firefox-esr", "firefox"),
}
MODEL = """\
canary_limit = int(open("limit.txt").read())  # canary comment
age = int(input("Age: "))
print("Fare", 2 if age < canary_limit else 5)
"""
RIGHT = (
    'age = int(input("Age: "))\nif age < 16:\n    print("Fare", 2)\nelse:\n    print("Fare", 5)\n'
)
PAPER = '''\
format = 2
title = "Fares <b>&</b>"

[program.fare]
reference = "model.py"
data = ["limit.txt"]

[question.1]
statement = """
Ask for an `age`. </script><img src=x> ![picture](x.png)

- A child pays 2.
"""
watch = ["Age", "Fare {}"]
points = [
  { id = "child", for = "Charges a child", runs = ["9", "15"] },
  { id = "adult", for = "Charges an adult", runs = ["30", "16"], marks = 2 },
  { id = "old", for = "Charges others", runs = ["739173"], held_back = true, hint = "canary" },
]
'''


def write_paper(folder):
    folder.mkdir(parents=True, exist_ok=True)
    for name, text in (("model.py", MODEL), ("limit.txt", "16\n"), ("fares.toml", PAPER)):
        (folder / name).write_text(text)
    return folder / "fares.toml"


def data_in(path):
    """What a page's script is given."""
    return json.loads(re.search(r'id="data">(.*?)</script>', path.read_text("utf-8"))[1])


@contextmanager
def launched(playwright, name):
    if not (program := next(filter(None, map(shutil.which, BROWSERS[name])), None)):
        pytest.skip(f"needs {name} on the PATH")
    if name == "Firefox":
        # This channel drives an ordinary Firefox, and not Playwright's own build of it.
        browser = playwright.firefox.launch(channel="moz-firefox", executable_path=program)
    else:
        browser = playwright.chromium.launch(executable_path=program)
    with browser:
        yield browser


class Student:
    def __init__(self, page, address):
        self.page, self.errors, self.requests = page, [], []
        page.set_default_timeout(180_000)
        page.on("pageerror", lambda error: self.errors.append(error))
        page.on("request", lambda request: self.requests.append(request.url))
        page.on("dialog", lambda dialog: dialog.accept("helpers.py"))
        page.goto(address)

    def wait_for(self, status):
        """Fails at once if the page reports trouble."""
        self.page.wait_for_selector(f"#status:text-matches('{status}'), #trouble:visible")
        assert self.page.is_hidden("#trouble"), self.text("#trouble")

    def text(self, selector):
        return self.page.locator(selector).text_content()

    @property
    def code(self):
        return "\n".join(self.page.locator(".cm-line").all_text_contents())

    def open(self, text, name="answer.py"):
        data = text if isinstance(text, bytes) else text.encode()
        self.page.evaluate("document.querySelector('#files button').dataset.old = true")
        self.page.set_input_files("#chooser", {"name": name, "mimeType": "", "buffer": data})
        self.page.wait_for_selector("#files [data-old]", state="detached")

    def run(self, *inputs):
        """Gives all that the console shows."""
        self.page.click("#run")
        for text in inputs:
            self.wait_for("Waiting")
            self.page.keyboard.type(text)
            self.page.keyboard.press("Enter")
        self.wait_for("Waiting|Finished|Your program")
        return self.text("#screen")

    def mark(self):
        """Gives the total, once any search for a fix is over."""
        self.page.click("#mark")
        self.wait_for("out of")
        self.page.wait_for_selector("#stop:disabled")
        return self.text("#marks .total")
