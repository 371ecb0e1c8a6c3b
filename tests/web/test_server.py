"""Whom the review's server answers, and what it does with a form that is wrong or out of date."""

import json
from http.client import HTTPConnection
from urllib.parse import urlencode, urlsplit

import pytest
from greeting import posix_only
from made_results import point, question, save, student

from grader.results.reviewing import actions
from grader.results.reviewing.referrals import referrals
from grader.results.reviewing.review import Member, Selection
from grader.web.forms import sign


@pytest.fixture
def form(folder):
    """What Ada's page sends to decide her written answer."""
    ada = folder.read().students[0]
    work = sign(Member(ada, ada.questions[0], ada.points[-1:]))
    return {"question": "8", "point": "w", "work": work, "seen": 0, "marks": 2}


def status(address, form=None, **headers):
    parts = urlsplit(address)
    connection = HTTPConnection(parts.netloc)
    headers["Content-Type"] = "application/x-www-form-urlencoded"
    connection.request("POST" if form else "GET", parts.path, form and urlencode(form), headers)
    try:
        return connection.getresponse().status
    finally:
        connection.close()


def test_only_the_reviews_own_pages_with_its_token_can_decide(serve, folder, form):
    _, address = serve()
    assert address.startswith("http://127.0.0.1:")
    ada, before = f"{address}student/ada", folder.read()
    assert status(ada) == 200
    assert status(address.rsplit("/", 2)[0] + "/student/ada") == 403
    assert status(ada, Host="school.example") == 403
    assert status(ada, form, Origin="http://school.example") == 403
    assert status(ada, form, **{"Sec-Fetch-Site": "cross-site"}) == 403
    assert status(f"{address}files/.store/register.json") == 409
    for wrong in ({"marks": 3}, {"marks": -1}, {"marks": "two"}, {"work": "old"}, {"point": "z"}):
        assert status(ada, form | wrong) == 409
    assert folder.read() == before


@posix_only
def test_stopping_the_review_brings_the_reports_up_to_date(serve, folder, form):
    process, address = serve()
    assert status(f"{address}student/ada", form) == 303
    process.terminate()
    assert process.wait() == 0
    assert json.loads((folder.path / "results.json").read_bytes())["students"][0]["marks"] == 5


def test_an_older_page_cannot_overwrite_an_answer(serve, folder):
    asks = 'Does "Attic" mean "Too low"?'
    doubt = point("a", "review", cause=f"unsure: {asks}", questions=(asks,))
    save(folder.path, student("Ada", question(doubt)))
    (referral,) = referrals(folder.read(), Selection())
    folder.decide(actions.answer({asks: True}))
    form = {"asked": referral.id, referral.id: "no", "seen": 0}
    assert status(f"{serve()[1]}questions", form) == 409
    assert folder.snapshot().decisions.rulings == {asks: True}
