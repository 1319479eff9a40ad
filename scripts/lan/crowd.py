"""Sixteen processes race on loopback, and each must show all the others for 60 s."""

import time

from rig import Rig, require, run

PLAYERS = 16
PLAY_S = 60


def check(rig: Rig) -> None:
    players = rig.on_loopback(PLAYERS, "race", 600)
    rig.wait("all have met", lambda: all(len(player.sees()) == PLAYERS for player in players))
    start = time.time() + 2
    time.sleep(PLAY_S + 3.5)
    peak_mb = max(player.peak_memory_mb() for player in players)
    for player in players:
        require(player.process.poll() is None, f"{player.name} has died")
        player.process.kill()

    frames = ghosts = 0
    for player in players:
        master, replicas = player.states()
        during = [[state for state in track if start < state.t < start + PLAY_S] for track in [master, *replicas.values()]]
        require(len(replicas) == PLAYERS - 1, f"{player.name} showed {len(replicas)} others")
        require(all(len(track) == len(during[0]) for track in during), f"a car was missing from a frame of {player.name}")
        require(max(abs(state.velocity[0]) for state in during[0]) > 10, f"{player.name} never drove")
        require("(away)" not in "".join(player.said("")), f"{player.name} lost a player")
        frames += len(during[0])
        ghosts += sum(state.mode == "ghost" for track in during for state in track)
    share = ghosts / (frames * (PLAYERS - 1))
    rate = frames / PLAYERS / PLAY_S
    rig.report(f"all saw all for {PLAY_S} s at {rate:.0f} frames a second, {share:.3%} as ghosts, in at most {peak_mb:.0f} MB each")
    require(share < 0.001, "too many were ghosts")


run(check)
