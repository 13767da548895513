import json
from pathlib import Path

import gymnasium as gym
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import optimize, stats

import rcss_baselines
from rcss_agents import CornerAdvisorPolicy
from rcss_agents.corners import bayes, opponents
from rcss_agents.corners.advisor import Advisor
from rcss_agents.corners.clustering import cluster
from rcss_agents.corners.distance import earth_movers
from rcss_agents.corners.playing import select
from rcss_agents.corners.selector import Selector
from rcss_env import Formation
from rcss_env.formations import builtin
from rcss_env.formations.blocks import CENTRES, METRES_BETWEEN, block_of

ID, PLANS = "rcss/CornerFormation-v0", list(builtin.CORNER_PLANS)
eleven_blocks = st.lists(st.integers(0, 18), min_size=11, max_size=11)


@pytest.mark.parametrize(
    ("successes", "published"), [(488, (0.203, 0.237)), (1223, (0.531, 0.571)), (1091, (0.471, 0.512))]
)
def test_table_1s_intervals(successes, published):
    assert bayes.hdi(successes, 2220) == pytest.approx(published, abs=0.002)


def test_intervals_are_of_highest_density_not_equal_tails():
    low, high = bayes.hdi(0, 20)
    belief = stats.beta(2, 22)
    assert belief.pdf(low) == pytest.approx(belief.pdf(high), rel=0.01) and low < belief.ppf(0.01)
    draws = np.sort(belief.rvs(400_000, random_state=0) - stats.beta(52, 952).rvs(400_000, random_state=1))
    start = (draws[380_000:] - draws[:20_000]).argmin()
    assert bayes.difference_hdi((0, 20), (50, 1000)) == pytest.approx(draws[[start, start + 380_000]], abs=0.003)


@given(eleven_blocks, eleven_blocks)
def test_distance_is_the_cheapest_way_to_pair_the_players(first, second):
    costs = METRES_BETWEEN[np.ix_(first, second)]
    counts = [np.bincount(blocks, minlength=19) for blocks in (first, second)]
    assert earth_movers(*counts, METRES_BETWEEN).item() == pytest.approx(
        costs[optimize.linear_sum_assignment(costs)].mean()
    )


def test_each_block_holds_its_own_centre():
    assert [block_of(x, y) for x, y in CENTRES] == list(range(19))


def simulated(rates, runs, **options):
    random = np.random.default_rng(0)
    return [
        Selector.fresh(3, len(rates), **options).run(lambda trials: random.binomial(trials, rates)) for _ in range(runs)
    ]


def test_equals_seldom_get_a_winner():
    verdicts = [one.verdict for one in simulated([[0.2] * 3], 300)]
    assert verdicts.count("winner") <= 15 and verdicts.count("equivalent") > verdicts.count("undecided")
    assert {one.verdict for one in simulated([[0.5, 0.51, 0.5]], 20, budget=100)} == {"undecided"}


@pytest.mark.parametrize("base", [0.2, 0.5])
def test_a_five_point_lead_is_found(base):
    assert (
        np.mean([(one.verdict, one.leader) == ("winner", 1) for one in simulated([[base, base + 0.05, base]], 200)])
        >= 0.95
    )


def test_clear_losers_are_dropped_early_but_not_by_the_papers_method():
    rates = [[0.22, 0.123, 0.02]]
    trials = np.mean([one.trials[0] for one in simulated(rates, 100)], axis=0)
    assert trials.sum() < 6660 / 4 and trials[2] < trials[1] / 2
    (paper,) = simulated(rates, 1, method="paper")
    assert (paper.trials.tolist(), paper.verdict, paper.leader) == ([[2220] * 3], "winner", 0)


def test_members_who_disagree_are_reported():
    (split,), (united,) = (
        simulated([[0.3, 0.1, 0.1], [0.3, 0.1, 0.1], [0.1, 0.4, 0.1]], 1),
        simulated([[0.3, 0.2, 0.1]] * 3, 1),
    )
    assert split.dissenters() == {2: 1} and united.dissenters() == {}


class Coins(gym.Env):
    observation_space, action_space = gym.spaces.Discrete(1), gym.spaces.Discrete(3)

    def __init__(self, prize=1):
        self.prize = prize

    def reset(self, *, seed=None, options=None):
        super().reset(seed=seed)
        return 0, {}

    def step(self, action):
        return 0, self.prize * float(self.np_random.random() < (0.1, 0.2, 0.6)[action]), True, False, {}


def test_any_discrete_env_will_do():
    gym.register("Coins-v0", Coins)
    assert (select("Coins-v0").verdict, select("Coins-v0").leader) == ("winner", 2)
    with pytest.raises(ValueError, match="returns of 0 or 1"):
        select("Coins-v0", prize=2)


def test_clustering_recovers_the_families_and_knows_a_stranger():
    known = [opponents.defence(name, PLANS) for name in builtin.DEFENCES]
    advisor = Advisor(known, PLANS)
    assert [{member.name.split("-")[0] for member in members} for members in advisor.members] == [
        {"zonal"},
        {"man"},
        {"packed"},
        {"press"},
    ]
    newcomers = [opponents.defence("packed-2", PLANS, seed=9).descriptor, np.eye(19)[18] * 11]
    assert advisor.policy().clusters_of(newcomers).tolist() == [2, -1]
    twins = np.array([opponents.defence("zonal-1", PLANS, seed).descriptor for seed in range(0, 5000, 1000)])
    assert not cluster(twins, METRES_BETWEEN).labels.any()


def test_both_corners_give_the_same_description():
    top, bottom = (opponents.defence("press-1", PLANS, corner=corner).descriptor for corner in ("top", "bottom"))
    assert top.sum() == pytest.approx(11) and earth_movers(top, bottom, METRES_BETWEEN) < 0.3


def test_the_command_reports_exports_and_resumes(rcss):
    name = "=<b>$x^$&.conf"
    Formation.load("packed-1").save(name)
    words = (
        "corners",
        "--opponents",
        "man-1",
        "man-2",
        name,
        "--formations",
        "near-post",
        "edge,edge-after",
        "--budget",
        1500,
        "--json",
    )
    whole = json.loads(rcss(*words, "--out", "whole"))["clusters"]
    assert [(row["members"][0], row["formation"]) for row in whole] == [
        ("man-1", "near-post"),
        (name[:-5], "edge,edge-after"),
    ]
    page = Path("whole/report.html").read_text()
    assert (
        page.count("<img alt") == page.count('src="data:image/png') == 3 and "<b>" not in page and "=&lt;b&gt;" in page
    )
    assert Path("whole/formations.csv").read_text().splitlines()[-1].startswith("'=<b>")
    policy = CornerAdvisorPolicy.load("whole/policy.json")
    assert policy.predict(gym.make(ID, defences=["packed-2"]).reset(seed=0)[0])[0] == 1
    assert rcss_baselines.evaluate(policy, ID, 50, **policy.keywords).returns.max() == 1

    def interrupt(self, *arguments, rounds=Advisor.rounds):
        yield next(rounds(self, *arguments))
        raise RuntimeError("stopped")

    with pytest.MonkeyPatch.context() as patch, pytest.raises(RuntimeError, match="stopped"):
        patch.setattr(Advisor, "rounds", interrupt)
        rcss(*words, "--out", "broken")
    assert json.loads(rcss("corners", "--resume", "broken", "--json"))["clusters"] == whole


def test_counts_that_a_user_has(rcss):
    result = json.loads(rcss("corners", "--counts", "273/2220", "488/2220", "--json"))
    assert (result["formation"], result["verdict"], result["superiority"]) == (
        "2",
        "winner",
        pytest.approx(1.787, abs=0.01),
    )
    with pytest.raises(SystemExit, match="from 0 to the number of trials"):
        rcss("corners", "--counts", "9/5", "1/5")


def test_a_team_in_logs_becomes_a_defence_that_stands_where_it_stood(data):
    left, right = sorted(opponents.logged([data / "games"], PLANS), key=lambda team: team.name)
    assert earth_movers(left.descriptor, right.descriptor, METRES_BETWEEN) < 1.5  # both are helios-base
    assert earth_movers(left.descriptor, left.arena.mean_observation(100, 0), METRES_BETWEEN) < 2
    assert "its skill is our team's" in left.note
