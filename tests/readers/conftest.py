from pathlib import Path

import pytest

from unseen.readers.build import group_by
from unseen.readers.formats import delimited, opening, table
from unseen.readers.sources import files


@pytest.fixture
def write(tmp_path):
    """Write text or bytes to a file, exactly, and return its path."""

    def to_file(content, name="table.csv"):
        path = tmp_path / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return to_file


@pytest.fixture(scope="session")
def data():
    """Small made-up files in the shapes that users bring."""
    return Path(__file__).parent / "data"


def use_tiny_blocks(patch, size=300):
    """Make a small table take the turns of a huge one: many blocks, and the hash table."""
    patch.setattr(files, "BLOCK_BYTES", size)
    patch.setattr(delimited, "_ENDING_BYTES", 100)
    patch.setattr(opening, "_DOUBLINGS", 0)
    patch.setattr(table, "BLOCK_ROWS", size // 10 + 1)
    patch.setattr(group_by, "_FEW_ROWS", 0)


@pytest.fixture(params=["whole", "in blocks"])
def either_way(request, monkeypatch):
    """Run a test twice: with each table as one block, and as many."""
    if request.param == "in blocks":
        use_tiny_blocks(monkeypatch)
    return request.param
