"""A ReFrame check of latency and bandwidth between two nodes. It fails on wrong data too."""

import json
from typing import Any

import reframe as rfm
import reframe.utility.sanity as sn
from reframe.core.backends import getlauncher
from reframe.core.builtins import performance_function, run_before, sanity_function


@rfm.simple_test
class HopmarkCheck(rfm.RunOnlyRegressionTest):
    valid_systems = ["*"]
    valid_prog_environs = ["*"]
    num_tasks = 2
    num_tasks_per_node = 1
    executable = "hopmark"
    executable_opts = ["run p2p.pingpong p2p.bandwidth --sizes 8,1M -o results.jsonl --format json"]
    keep_files = ["results.jsonl"]
    # Put in your own cluster's values: (figure, share below, share above, unit).
    reference = {"*": {"latency": (2, None, 0.2, "us"), "bandwidth": (1000, -0.2, None, "MB/s")}}

    @run_before("run")
    def start_once(self) -> None:
        # hopmark starts the ranks itself, on the nodes of the allocation.
        self.job.launcher = getlauncher("local")()

    def output(self) -> Any:
        with open(f"{self.stagedir}/{sn.evaluate(self.stdout)}") as file:
            return json.load(file)

    def result(self, benchmark: str, size: int) -> Any:
        results = self.output()["results"]
        return next(r for r in results if r["benchmark"] == benchmark and r["axes"]["size"] == size)

    @sanity_function
    def data_arrived(self) -> Any:
        statuses = {result["status"] for result in self.output()["results"]}
        return sn.all([sn.assert_true(self.output()["complete"]), sn.assert_eq(statuses, {"ok"})])

    @performance_function("us")
    def latency(self) -> float:
        return 1e6 * self.result("p2p.pingpong", 8)["time_s"]

    @performance_function("MB/s")
    def bandwidth(self) -> float:
        return self.result("p2p.bandwidth", 1 << 20)["bytes_per_s"] / 1e6
