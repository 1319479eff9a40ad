"""Runs a benchmark between two bots, and checks what they record. `.ci/measure` runs it.

Each recording must match the kernel's counters, and the report the methods' known rates and the position error in
the two bots' traces. No file may be lost to a kill, a failed join or a second writer. It waits for states and counts in
frames, so a busy machine only slows it.
"""

import argparse
import bisect
import csv
import json
import math
import re
import statistics
import subprocess
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from rig import Player, Rig, State, require, run
from wires import add_bridge, ip, phone

TOLERANCE = 0.01
ERROR_TOLERANCE = 0.1
IP_AND_UDP_BYTES = 28
HOST, GUEST = "10.77.0.1", "10.77.0.2"
PATIENCE_S = 60
# Longer than any benchmark, whose end is what stops the bots.
UNLIMITED_S = 86400
STEADY_HZ = {"interpolate": 20, "hybrid": 20, "hybrid-10hz": 10, "hybrid-30hz": 30}

Sample = dict[str, Any]


def kernel_counters(inside: Sequence[str]) -> dict[str, int]:
    """A namespace's IPv4 traffic, under the recording's keys. The game is its only user."""
    text = subprocess.check_output([*inside, "cat", "/proc/net/snmp", "/proc/net/netstat"], text=True)
    names, values = ([line.split() for line in text.splitlines()[start::2]] for start in (0, 1))
    counters = {row[0] + name: value for row, numbers in zip(names, values) for name, value in zip(row, numbers)}
    totals = {}
    for way, packets, size in [("received", "InReceives", "InOctets"), ("sent", "OutRequests", "OutOctets")]:
        totals[f"{way}_packets"] = int(counters[f"Ip:{packets}"])
        totals[f"{way}_ip_bytes"] = int(counters[f"IpExt:{size}"])
        totals[f"{way}_bytes"] = totals[f"{way}_ip_bytes"] - IP_AND_UDP_BYTES * totals[f"{way}_packets"]
    return totals


def samples_in(path: Path) -> list[Sample]:
    """Less a last line that is still being written."""
    lines = [json.loads(line) for line in path.read_bytes().split(b"\n")[:-1]]
    require(not lines or lines[0]["format"] == 1, f"{path} has no format")
    return lines[1:]


def await_sample(rig: Rig, path: Path, is_wanted: Callable[[Sample], bool]) -> float:
    """Follows a recording as it grows. Returns the least time that a sample took to reach the file."""
    seen, least_lag_s = len(samples_in(path)), float("inf")
    while True:
        size = path.stat().st_size
        if len(samples_in(path)) == seen:
            rig.wait(f"{path.name} grows", lambda: path.stat().st_size > size, PATIENCE_S, quiet=True)
        fresh = samples_in(path)[seen:]
        if fresh:
            seen += len(fresh)
            least_lag_s = min(least_lag_s, time.time() - fresh[0]["unix_time"])
        if any(map(is_wanted, fresh)):
            return least_lag_s


def check_counts(name: str, counters: dict[str, int], path: Path) -> None:
    last = samples_in(path)[-1]
    for key, counted in counters.items():
        print(f"{name} {key}: recorded {last[key]}, kernel {counted}")
        require(counted > 0 and abs(last[key] / counted - 1) <= TOLERANCE, f"{key} is over 1% out")
        require(sum(kind[key] for kind in last["kinds"].values()) == last[key], "kinds do not add up")
        in_match = last[key] - last["kinds"]["handshake"][key]
        require(0.95 * in_match <= last["peers"][0][key] <= last[key], "the peer's traffic is missing")
    require(last["corrections"] > 0 and last["corrected_m"] > 0, "no correction was counted")


def check_report(shunt: str, recordings: list[Path], work: Path) -> None:
    page, table = work / "report.html", work / "samples.csv"
    command: list[str | Path] = [shunt, "report", *recordings, "--out", page, "--csv", table]
    text = subprocess.run(command, stdout=subprocess.PIPE, text=True, check=True).stdout
    print(text)
    require("<svg" in page.read_text(), "the page has no plots")
    with table.open(newline="") as file:
        rows = list(csv.DictReader(file))
    for recording in recordings:
        own = [row for row in rows if row["file"] == str(recording)]
        require(len(own) == len(samples_in(recording)), "the CSV lacks samples")
        check_phases(own)
    for phase in ["idle", "interpolate", "hybrid", "shunt"]:
        listed = re.findall(rf" {phase} phase +\d+ (?:s|min)", text)
        require(len(listed) == len(recordings), f"the report lacks the {phase} phase")


def traced_error_cm(drawn: list[State], truth: list[State], start: float, end: float) -> float:
    """The mean over time, of a replica from its master. Both traces have the machine's own clock."""
    times, total, seconds = [state.t for state in truth], 0.0, 0.0
    for before, state in zip(drawn, drawn[1:]):
        index = bisect.bisect(times, state.t)
        if start <= state.t < end and 0 < index < len(truth):
            a, b = truth[index - 1], truth[index]
            real = [p + (q - p) * (state.t - a.t) / (b.t - a.t) for p, q in zip(a.position, b.position)]
            total += math.dist(state.position, real) * (state.t - before.t)
            seconds += state.t - before.t
    return 100 * total / seconds


def check_accuracy(shunt: str, players: list[Player], recordings: list[Path], work: Path) -> None:
    """The host's file alone must give each device's position error."""
    require([it["name"] for it in samples_in(recordings[0])[-1]["results"]] == ["Host", "Guest"], "results are missing")
    text = subprocess.check_output([shunt, "report", recordings[0], "--out", work / "host.html"], text=True)
    for number, (viewer, recording) in enumerate(zip(players, recordings)):
        chart = text.split(f"({viewer.name}): ")[1].split("Position error, cm\n")[1].split("Data, kB/s")[0]
        bars = dict(re.findall(r"(\S+) +█* +([\d.]+) ±", chart))
        require({"interpolate", "hybrid", "shunt"} <= bars.keys(), f"{viewer.name}'s chart lacks a method:\n{chart}")
        drawn, truth = viewer.states()[1][1 - number], players[1 - number].states()[0]
        for phase, reported in bars.items():
            windows = {}
            for sample in samples_in(recording):
                if (mark := sample["phase"]) and mark["name"] == phase:
                    began = sample["unix_time"] - mark["elapsed_s"]
                    windows[mark["round"]] = (began + min(10, mark["length_s"] / 4), began + mark["length_s"])
            traced = statistics.mean(traced_error_cm(drawn, truth, *window) for window in windows.values())
            print(f"{viewer.name} {phase}: reported {reported} cm, traced {traced:.2f}")
            require(abs(float(reported) / traced - 1) <= ERROR_TOLERANCE, "the position error is over 10% out")


def check_phases(rows: list[dict[str, str]]) -> None:
    def rate(phase: str, key: str, most: float = float("inf")) -> float:
        steps = [(a, b) for a, b in zip(rows, rows[1:]) if a["phase_name"] == b["phase_name"] == phase]
        steps = [(a, b) for a, b in steps if not b["exchanging"]]
        require(bool(steps), f"there was no {phase} phase")
        lengths = [float(b["t"]) - float(a["t"]) for a, b in steps]
        growths = [float(b[key]) - float(a[key]) for a, b in steps]
        return sum(min(growth, most * length) for growth, length in zip(growths, lengths)) / sum(lengths)

    for phase in STEADY_HZ.keys() & {row["phase_name"] for row in rows}:
        hz, sent = STEADY_HZ[phase], rate(phase, "sent_packets")
        # A frame sends at most one snapshot, and a busy machine makes its frames in bursts.
        require(0.5 * rate(phase, "frames", hz) < sent < 1.2 * hz, f"{phase} sent {sent:.1f} a second")
    idle, shunt = rate("idle", "sent_packets"), rate("shunt", "sent_packets")
    require(idle < min(5, shunt), f"idle sent {idle:.1f} a second, and shunt {shunt:.1f}")
    require(rate("idle", "replica_seconds_ghost") > 0, "snapshots came in the idle phase")


def check_refused(rig: Rig, inside: Sequence[str], arguments: str, cause: str) -> None:
    bot = rig.bot("Other", f"--no-discovery {arguments}", 2, inside)
    status = bot.process.wait(timeout=PATIENCE_S)
    require(status != 0 and cause in "".join(bot.said("")), f"{arguments} did not fail with {cause!r}")


def check_failed_join(rig: Rig, inside: Sequence[str], recording: Path, traced: Player) -> None:
    files = [recording, traced.folder / "states.csv", traced.folder / "packets.csv"]
    before = [file.read_bytes() for file in files]
    require(all(content.count(b"\n") > 1 for content in before), "there is nothing to lose")
    check_refused(rig, inside, f"--join 127.0.0.1:9 --record {recording} --out {traced.folder}", "cannot join")
    require([file.read_bytes() for file in files] == before, "a failed join changed an old recording or trace")
    rig.report("a failed join leaves the old recording and traces")


def check_full_disk(rig: Rig, inside: Sequence[str]) -> None:
    bot = rig.bot("Full", "--host --no-discovery --record /dev/full", 2, inside)
    bot.finish()
    require("the game goes on" in "".join(bot.said("")), "a full disk was not reported")


def check(rig: Rig) -> None:
    parser = argparse.ArgumentParser(prog=".ci/measure")
    parser.add_argument("binary")
    parser.add_argument("--keep", type=Path)
    parser.add_argument("--benchmark", default="2x4")
    options, more = parser.parse_known_args()
    # The rig splits a bot's arguments at spaces, which the link's path is free of.
    work = rig.work / "recordings"
    if options.keep:
        options.keep.mkdir(parents=True, exist_ok=True)
        work.symlink_to(options.keep.resolve())
    host_file, guest_file = work / "host.jsonl", work / "guest.jsonl"
    add_bridge()
    at_host, at_guest = phone(rig, "host", f"{HOST}/24"), phone(rig, "guest", f"{GUEST}/24")

    arguments = f"--host --no-discovery --record {host_file} --benchmark {options.benchmark} {' '.join(more)}"
    host = rig.bot("Host", arguments, UNLIMITED_S, at_host, trace=True)
    rig.wait("the host is up", lambda: bool(host.said("players: ")), PATIENCE_S)
    for option in [f"--record {host_file}", f"--out {host.folder}"]:
        check_refused(rig, (), f"--host {option}", "another game is writing it")
    arguments = f"--join {HOST} --no-discovery --record {guest_file}"
    guest = rig.bot("Guest", arguments, UNLIMITED_S, at_guest, trace=True)
    rig.wait("the benchmark has started", lambda: bool(guest.said("benchmark:")), PATIENCE_S)
    await_sample(rig, guest_file, lambda sample: sample["phase"] is not None)
    lag_s = await_sample(rig, guest_file, lambda sample: sample["phase"] is None)
    require(lag_s < 0.5, f"samples wait {lag_s:.1f} s to be written, and a kill would lose them")

    host.finish()
    check_counts("host", kernel_counters(at_host), host_file)
    # Without an address, the kernel does not answer packets for a closed port.
    ip("address flush dev wlan0", at_host)
    ended = time.time()
    await_sample(rig, guest_file, lambda sample: sample["unix_time"] > ended + 0.5)
    guest.process.kill()
    guest.process.wait()
    check_counts("guest", kernel_counters(at_guest), guest_file)

    check_report(rig.binary, [host_file, guest_file], work)
    check_accuracy(rig.binary, [host, guest], [host_file, guest_file], work)
    check_failed_join(rig, at_guest, guest_file, host)
    check_full_disk(rig, at_guest)
    rig.report("the counts match the kernel's, and the report's position error the traces'")


run(check)
