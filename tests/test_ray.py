"""A real two-node Ray cluster, in a network namespace with loopback only. Run as a script, this is the cluster."""

import importlib.util
import os
import shutil
import signal
import subprocess
import sys
import threading
import time

import pytest


def test_a_cluster_that_loses_a_worker_gives_the_local_results():
    if importlib.util.find_spec("ray") is None:
        pytest.skip("needs the ray extra")
    private = ["unshare", "--map-root-user", "--net", "--pid", "--fork", "--kill-child", "--mount-proc"]
    if not shutil.which("unshare") or subprocess.run([*private, "true"], capture_output=True).returncode:
        pytest.skip("needs unshare, to keep Ray off the network")
    environment = os.environ | {"RAY_USAGE_STATS_ENABLED": "0", "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0"}
    done = subprocess.run(
        [*private, sys.executable, __file__], env=environment, capture_output=True, text=True, timeout=240
    )
    assert done.stdout.splitlines()[-4:] == ["killed a worker", "evolution True", "matches True", "corners True"], (
        done.stderr[-3000:]
    )


def kill_a_busy_worker():
    while True:
        for pid in filter(str.isdigit, os.listdir("/proc")):
            try:
                with open(f"/proc/{pid}/cmdline") as title:
                    if title.read().startswith("ray::_on_one_core"):
                        os.kill(int(pid), signal.SIGKILL)
                        print("killed a worker", file=sys.__stdout__)
                        return
            except OSError:
                pass
        time.sleep(0.01)


def on_a_cluster():
    import fcntl
    import socket
    import struct

    with socket.socket() as handle:
        fcntl.ioctl(handle, 0x8914, struct.pack("16sH22x", b"lo", 1))  # bring loopback up

    from ray.cluster_utils import Cluster

    from rcss_agents.corners.advisor import Advisor
    from rcss_agents.corners.opponents import defence
    from rcss_agents.evolution.trainer import Evolution, Settings
    from rcss_agents.spreading import HERE, spreading
    from rcss_baselines.matches import play_matches

    node = {"num_cpus": 1, "node_ip_address": "127.0.0.1", "object_store_memory": 2**27}
    cluster = Cluster(initialize_head=True, head_node_args=node | {"include_dashboard": False})
    cluster.add_node(**node)

    def results(spread):
        evolution = Evolution(Settings(population=12, keywords={"half_time": 50}))
        for _ in evolution.run(3, spread=spread):
            if spread is not HERE and len(evolution.curve) == 1:
                threading.Thread(target=kill_a_busy_worker, daemon=True).start()
        plans = ["short", "edge"]
        advisor = Advisor([defence(name, plans) for name in ("man-1", "man-2")], plans, budget=100).run(spread)
        matches = play_matches("strong", "weak", 4, spread=spread, half_time=50)
        return {
            "evolution": evolution.state.tolist(),
            "matches": matches["passes"].tolist(),
            "corners": advisor.progress(),
        }

    local = results(HERE)
    with spreading(cluster.address) as spread:
        assert spread.workers == 2
        remote = results(spread)
    for name, result in remote.items():
        print(name, result == local[name])
    cluster.shutdown()


if __name__ == "__main__":
    on_a_cluster()
