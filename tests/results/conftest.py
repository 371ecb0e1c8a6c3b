"""A course with one marked class. Every student is invented."""

import pytest
from course import ALWAYS_5, RIGHT, Course


@pytest.fixture
def course(grader):
    course = Course(grader)
    course.hand_in("10A", ada=RIGHT, sam=ALWAYS_5)
    course.mark("10A")
    return course
