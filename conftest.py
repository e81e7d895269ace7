"""Lesson 29's tests are skipped until its models have been downloaded."""

import pytest

from helpers.language import published

_REASON = "lesson 29's models (450 MB) have not been fetched. Run: python start.py download"


def pytest_collection_modifyitems(items):
    if not published.are_downloaded():
        for item in filter(_needs_the_models, items):
            item.add_marker(pytest.mark.skip(reason=_REASON))


def _needs_the_models(item):
    runs_a_lesson = item.path.suffix == ".ipynb" or item.get_closest_marker("thorough")
    return item.get_closest_marker("published") or (runs_a_lesson and "29_real" in item.nodeid)
