"""`unseen smooth`."""

import pytest

from tests.cli.printed import rows


def test_smooth_gives_masses_that_sum_to_one(run):
    options = "--as", "chars", "--method", "laplace", "--alphabet-size", 26, "--csv"
    table = rows(run("smooth", *options, stdin="abracadabra"))
    assert (table[1]["label"], float(table[1]["probability"])) == ("a", 6 / 37)
    assert sum(float(row["mass"]) for row in table) == pytest.approx(1)
