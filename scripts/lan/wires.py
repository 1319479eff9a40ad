"""Phones as network namespaces, and Wi-Fi as a bridge between them."""

import os
import subprocess
from collections.abc import Sequence

from rig import Rig


def ip(arguments: str, inside: Sequence[str] = ()) -> None:
    subprocess.run([*inside, "ip", *arguments.split()], check=True)


def add_bridge() -> None:
    ip("link add lan up type bridge mcast_snooping 0")


def phone(rig: Rig, port: str, address: str, interface: str = "wlan0") -> list[str]:
    """Plugs a new namespace into the bridge. Returns the prefix that runs a command in it."""
    holder = rig.spawn(["unshare", "--net", "cat"])
    namespace = f"/proc/{holder.pid}/ns/net"
    rig.wait("a namespace exists", lambda: os.readlink(namespace) != os.readlink("/proc/self/ns/net"), quiet=True)
    inside = ["nsenter", f"--net={namespace}"]
    ip(f"link add {port} type veth peer name {interface} netns {holder.pid}")
    ip(f"link set {port} master lan up")
    for step in ["link set lo up", f"address add {address} dev {interface}", f"link set {interface} up"]:
        ip(step, inside)
    return inside


def matches(rig: Rig, inside: Sequence[str], seconds: int = 4) -> list[list[str]]:
    """What `shunt matches` lists: the address, name and state of each."""
    command = [*inside, rig.binary, "matches", "--seconds", str(seconds)]
    found = subprocess.run(command, capture_output=True, text=True, check=False)
    return [line.split("\t") for line in found.stdout.splitlines()]
