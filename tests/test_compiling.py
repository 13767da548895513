"""The compile policy, seen from fresh processes."""

import json
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

PLAY = """
import sys, gymnasium as gym, rcss_env
for env_id in sys.argv[2:]:
    env = gym.make_vec(env_id, 2, **({} if "Dribble" in env_id else {"time_limit": 400}))
    env.reset(seed=1), env.action_space.seed(1)
    for _ in range(int(sys.argv[1])):
        env.step(env.action_space.sample())
    print(env.world.players.x.round(6).tolist())
assert "torch" not in sys.modules
"""


def python(*arguments, cwd=None, **environment):
    done = subprocess.run(
        [sys.executable, "-B", *arguments], env=os.environ | environment, cwd=cwd, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr[-2000:]
    return done.stdout


def test_plain_python_plays_as_the_machine_code_does():
    """Plain Python checks every index, too."""
    arguments = "-c", PLAY, "60", "rcss/Dribble-v0", "rcss/CornerKick-v0"
    for plain, fast in zip(
        python(*arguments, NUMBA_DISABLE_JIT="1").splitlines(), python(*arguments).splitlines(), strict=True
    ):
        np.testing.assert_allclose(json.loads(plain), json.loads(fast), atol=1e-3)  # the two widen float32 differently


def test_no_index_is_out_of_bounds():
    arguments = "-c", PLAY, "3000", "rcss/Dribble-v0"
    assert python(*arguments, NUMBA_BOUNDSCHECK="1") == python(*arguments)


@pytest.fixture
def program(tmp_path):
    (tmp_path / "main.py").write_text(
        "import callee\nfrom rcss_env.jit import kernel\nprint(kernel(lambda x: callee.scaled(x))(2))"
    )
    (tmp_path / "constants.py").write_text("FACTOR = 3")
    (tmp_path / "callee.py").write_text(
        "from constants import FACTOR\nfrom rcss_env.jit import shared\n@shared\ndef scaled(x):\n    return x * FACTOR"
    )
    return lambda cache=tmp_path / "cache": python("main.py", cwd=tmp_path, RCSS_CACHE_DIR=str(cache)).strip()


def test_an_edit_anywhere_recompiles_and_nothing_else_does(program, tmp_path):
    assert program() == "6"
    stored = {path: path.stat().st_mtime_ns for path in (tmp_path / "cache").iterdir()}
    assert program() == "6"
    assert stored and stored == {path: path.stat().st_mtime_ns for path in (tmp_path / "cache").iterdir()}
    (tmp_path / "constants.py").write_text("FACTOR = 4")
    assert program() == "8"


def test_eight_processes_compile_into_one_cache(program, tmp_path):
    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(lambda _: program(), range(8))) == ["6"] * 8
    assert [path.suffix for path in (tmp_path / "cache").iterdir()] == [".kernel"] * 2
    assert program() == "6"


def test_a_damaged_or_unwritable_cache_only_costs_time(program, tmp_path):
    program()
    for path in (tmp_path / "cache").iterdir():
        path.write_bytes(path.read_bytes()[:100])
    assert program() == "6"
    assert program(tmp_path / "main.py" / "not-a-folder") == "6"
