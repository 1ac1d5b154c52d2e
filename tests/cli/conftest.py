import pytest


@pytest.fixture
def sites(tmp_path):
    path = tmp_path / "sites.csv"
    path.write_text("species,bare,north,south\nant,0,9,2\nbee,0,1,2\ncat,0,0,1\n")
    return path, "--samples", "columns"
