"""Phones as network namespaces, and Wi-Fi as a bridge between them."""

import os
import subprocess
from collections.abc import Sequence

from rig import Rig


def ip(arguments: str, inside: Sequence[str] = ()) -> None:
    subprocess.run([*inside, "ip", *arguments.split()], check=True)


def add_bridge() -> None:
    ip("link add lan up type bridge mcast_snooping 0")


def plug(inside: Sequence[str], port: str, interface: str, index: int) -> None:
    ip(f"link add {interface} index {index} up type veth peer name {port} netns {os.getpid()}", inside)
    ip(f"link set {port} master lan up")


def namespace(rig: Rig) -> list[str]:
    """The prefix that runs a command in a new one."""
    holder = rig.spawn(["unshare", "--net", "cat"])
    path = f"/proc/{holder.pid}/ns/net"
    rig.wait("a namespace exists", lambda: os.readlink(path) != os.readlink("/proc/self/ns/net"), quiet=True)
    inside = ["nsenter", f"--net={path}"]
    ip("link set lo up", inside)
    return inside


def phone(rig: Rig, port: str, address: str, interface: str = "wlan0", index: int = 2) -> list[str]:
    """Plugs a new namespace into the bridge. Returns the prefix that runs a command in it.

    With no `address`, it has only the link-local one that it gives itself, whose scope is `index`.
    """
    inside = namespace(rig)
    plug(inside, port, interface, index)
    if address:
        ip(f"address add {address} dev {interface}", inside)
    return inside


def add_dead_end(inside: Sequence[str], name: str, address: str) -> None:
    """A network on which there is nobody else."""
    ip(f"link add {name} up type veth peer name far-{name[:9]}", inside)
    ip(f"link set far-{name[:9]} up", inside)
    ip(f"address add {address} dev {name}", inside)


def matches(rig: Rig, inside: Sequence[str], seconds: int = 4) -> list[list[str]]:
    """What `shunt matches` lists: the address, name and state of each."""
    command = [*inside, rig.binary, "matches", "--seconds", str(seconds)]
    found = subprocess.run(command, capture_output=True, text=True, check=False)
    return [line.split("\t") for line in found.stdout.splitlines()]
