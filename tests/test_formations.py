import csv

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from rcss_env import Formation
from rcss_env.formations import builtin, files


def test_positions_are_librcscs_to_2_cm(data):
    with (data / "formations" / "expected.csv").open() as table:
        rows = list(csv.reader(table))[1:]
    assert len(rows) > 100
    for name, *numbers in rows:
        ball, *spots = np.array(numbers, float).reshape(12, 2)
        np.testing.assert_allclose(
            Formation.load(data / "formations" / name).positions(ball), spots, atol=0.02, err_msg=name
        )


def test_every_real_file_is_read_or_refused_by_name(data):
    refused = {}
    for path in (data / "formations").glob("*/*.conf"):
        try:
            assert Formation.load(path).positions((0, 0)).shape == (11, 2)
        except ValueError as error:
            refused[path.parent.name] = str(error).rpartition(": ")[2].partition(" is obsolete")[0]
    assert refused == {
        "helios-base-bpn": "the kind BPN",
        "helios-base-uva": "the kind UvA",
        "librcsc-examples": "version 1 of DelaunayTriangulation",
    }


def random_formation(seed, samples):
    random = np.random.default_rng(seed)
    cells = random.choice(100, samples, replace=False)
    balls = np.c_[cells // 10 * 10 - 50, cells % 10 * 6 - 30] + random.uniform(0, 4, (samples, 2))
    return Formation(balls, random.uniform(-50, 50, (samples, 11, 2)))


@given(st.integers(0, 999), st.integers(1, 12), st.sampled_from(list(files.WRITERS)))
def test_what_is_written_reads_back_and_each_sample_is_met(seed, samples, style):
    formation = random_formation(seed, samples)
    again = Formation(*files.parse(files.WRITERS[style](formation).replace("\n", "\r\n\r\n")))
    assert again.roles == formation.roles
    np.testing.assert_allclose(again.positions(formation.balls), formation.spots, atol=1e-3)


@given(st.integers(0, 999), st.sampled_from(list(files.WRITERS)), st.floats(0, 1), st.text("0-e,{[ \nx", max_size=3))
def test_a_damaged_file_gives_a_formation_or_a_clear_error(tmp_path_factory, seed, style, where, junk):
    text, path = files.WRITERS[style](random_formation(seed, 3)), tmp_path_factory.getbasetemp() / "odd.conf"
    at = int(where * len(text))
    path.write_text(text[:at] + junk + text[at + 4 :])
    try:
        assert np.isfinite(Formation.load(path).positions((1, 2))).all()
    except ValueError as error:
        assert "odd.conf is not a usable formation" in str(error)


def test_a_spreadsheets_csv(tmp_path):
    rows = ["METHOD;Static;;", ";;;", "RoleName;" + ";".join(["Back"] * 11), "Position;" + ";".join(["-1,5", "2"] * 11)]
    (tmp_path / "f.conf").write_text("\ufeff" + "\r\n".join(rows), "utf-8")
    assert Formation.load(tmp_path / "f.conf").positions((9, 9)).tolist() == [[-1.5, 2]] * 11


def test_between_samples_it_interpolates_and_outside_it_takes_the_nearest():
    formation = Formation([(0, 0), (10, 0), (0, 10)], np.arange(3)[:, None, None] * np.ones((11, 2)))
    assert formation.positions([(5, 2), (30, 1)])[:, 0, 0] == pytest.approx([0.9, 1])


def test_our_own_formations(tmp_path):
    assert len(builtin.SHAPES) >= 3 and len(builtin.CORNER_PLANS) >= 3 and len(builtin.DEFENCES) >= 12
    for name in builtin.FORMATIONS:
        formation = Formation.load(name)
        spots = formation.spots[..., 0] + 1j * formation.spots[..., 1]
        assert (abs(spots[:, None] - spots[..., None]) + 9 * np.eye(11)).min() > 0.3, name
        assert (abs(formation.spots) <= (52.5, 34)).all(), name
    Formation.load("4-4-2").plot(tmp_path / "shape.png")
    assert (tmp_path / "shape.png").stat().st_size > 10_000
