"""Published samples, and what other tools computed from them."""

import functools
import json
from pathlib import Path

import pytest

from unseen import Incidence, Profile


@functools.cache
def _read(name):
    return json.loads((Path(__file__).parent / "reference" / name).read_text())


def sample(name):
    entry = _read("samples.json")[name]
    profile = Profile({int(times): kinds for times, kinds in entry["profile"].items()})
    return Incidence(profile, entry["units"]) if "units" in entry else profile


def each_result_of(block):
    """Run a test with `name` and `expected` for every sample that has this block."""
    cases = [
        pytest.param(name, blocks[block]["values"], id=name)
        for name, blocks in _read("expected.json").items()
        if "values" in blocks.get(block, {})
    ]
    return pytest.mark.parametrize(("name", "expected"), cases)
