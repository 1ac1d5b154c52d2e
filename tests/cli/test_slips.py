import click
import pytest
from click.testing import CliRunner

from unseen.cli.main import cli
from unseen.cli.slips import refuse_slips


def commands(group, path=()):
    context = click.Context(group)
    for name in group.list_commands(context):
        command = group.get_command(context, name)
        if isinstance(command, click.Group):
            yield from commands(command, (*path, name))
        else:
            yield (*path, name), command


def test_no_option_of_any_command_is_dropped_when_repeated():
    for path, command in commands(cli):
        for option in command.params:
            if isinstance(option, click.Option) and not (option.multiple or option.is_flag):
                twice = [option.opts[0], *["1"] * option.nargs] * 2
                result = CliRunner().invoke(cli, [*path, *twice])
                assert result.exit_code == 2
                assert f"{option.opts[-1]} was given 2 times" in result.stderr


def test_a_flag_and_its_opposite_are_refused(run):
    result = run("count", "--header", "--no-header", stdin="a\n")
    assert (result.exit_code, "--header/--no-header" in result.stderr) == (2, True)


@click.command()
@click.argument("files", nargs=-1)
@click.option("--metadata", metavar="FILE")
@click.option("--title")
@click.option("-o", "--output", type=click.Path(writable=True))
def writer(**options):
    pass


@pytest.mark.parametrize(
    "inputs", ["a.svg", "./a.svg", "*.svg", "link", "b --metadata a.svg"], ids=str
)
def test_an_output_is_never_an_input(inputs, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "a.svg").write_text("data")
    (tmp_path / "link").symlink_to("a.svg")
    with pytest.raises(click.UsageError, match=r"a\.svg is an input"):
        refuse_slips(writer, [*inputs.split(), "-o", "a.svg"], click.Context(cli))
    refuse_slips(writer, ["b", "--title", "a.svg", "-o", "a.svg"], click.Context(cli))
