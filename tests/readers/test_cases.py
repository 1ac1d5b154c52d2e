"""Files as users bring them, with the right reading of each."""

import json

import click
import pytest
from click.testing import CliRunner

from unseen.cli.inputs import input_options
from unseen.core import AmbiguousInputError, InputError
from unseen.readers import read_samples


def read_as_a_command_does(*arguments):
    samples = {}

    @click.command()
    @input_options
    def command(inputs):
        samples.update(inputs.read())

    result = CliRunner().invoke(command, list(map(str, arguments)), catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return samples


def test_every_reference_case_gives_its_result_or_its_message(data, subtests):
    for case in json.loads((data / "inputs/cases.json").read_text()):
        with subtests.test(f"{case['file']}: {case['why']}"):
            arguments = data / "inputs" / case["file"], *case["args"]
            if "error_mentions" in case:
                with pytest.raises(InputError) as error:
                    read_as_a_command_does(*arguments)
                assert all(word in str(error.value) for word in case["error_mentions"])
                continue
            found = [
                {"name": name, "n": s.n, "distinct": s.distinct, "singletons": s.profile[1]}
                for name, s in read_as_a_command_does(*arguments).items()
            ]
            assert found == [a | b for a, b in zip(found, case["samples"], strict=True)]


def sizes(samples):
    return [[sample.n, sample.distinct] for sample in samples.values()]


def items_and_kinds(samples):
    labels = {label for sample in samples.values() for label in getattr(sample, "labels", ())}
    return [[sum(sample.n for sample in samples.values()), len(labels)]]


def test_every_field_case_is_read_rightly_or_offered(data, subtests):
    for case in json.loads((data / "field/cases.json").read_text()):
        with subtests.test(f"{case['file']}: {case['why']}"):
            path = data / "field" / case["file"]
            if "error_mentions" in case:
                with pytest.raises(InputError) as error:
                    read_samples(path, **case["options"])
                assert all(word in str(error.value) for word in case["error_mentions"])
                continue
            try:
                found = [read_samples(path, **case["options"])]
            except AmbiguousInputError as question:
                found = [read_samples(path, **way) for way in question.readings * case["may_ask"]]
            # With `may_ask`, the same items may be parted into samples in another way.
            pooled = map(items_and_kinds, found * case["may_ask"])
            assert case["samples"] in [*map(sizes, found), *pooled]
