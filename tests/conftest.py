import os
from pathlib import Path

import pytest
from hypothesis import settings

from rcss_env.server.install import find_faketime, find_server

os.environ["SDL_VIDEODRIVER"] = "dummy"
settings.register_profile("quick", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("quick")

ROOT = Path(__file__).parent.parent


@pytest.fixture(scope="session")
def data():
    folder = ROOT.parent / "shared" / "data"
    if not folder.is_dir():
        pytest.skip("the reference data is not beside the checkout, in ../shared/data")
    return folder


@pytest.fixture(scope="session")
def server():
    try:
        find_server()
        find_faketime()
    except (OSError, NotImplementedError) as error:
        pytest.skip(f"needs the real server: {str(error)[:60]}")


def _from_environment(name, what):
    if name not in os.environ:
        pytest.skip(f"set {name} to {what}")
    return Path(os.environ[name])


@pytest.fixture(scope="session")
def helios(server):
    return _from_environment("HELIOS_START", "helios-base's start.sh")


@pytest.fixture(scope="session")
def librcsc_tools():
    return _from_environment("LIBRCSC_BIN", "the folder of librcsc's rcg2csv")


@pytest.fixture
def rcss(tmp_path, monkeypatch, capsys):
    """Run the command in an empty folder, and return what it printed."""
    from rcss_baselines.cli import main

    monkeypatch.chdir(tmp_path)

    def run(*words):
        capsys.readouterr()
        main([str(word) for word in words])
        return capsys.readouterr().out

    return run
