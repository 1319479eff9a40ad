//! Why other players cannot be reached, as far as a device can tell.

use std::io::ErrorKind;
use std::net::SocketAddr;

use super::interfaces::Interfaces;
use shunt_platform::InterfaceKind;

const ALLOW: &str = if cfg!(target_os = "ios") {
    "turn on Shunt in Settings, Privacy & Security, Local Network"
} else {
    "allow it in the system's settings, firewall or VPN"
};

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub(crate) enum Trouble {
    #[error("Shunt may not use the local network: {ALLOW}")]
    Denied,
    #[error("there is no Wi-Fi: join the other players' network, or start a hotspot")]
    NoWifi,
    #[error(
        "the match is on another network: join the same Wi-Fi or hotspot, or have its host forward its port"
    )]
    OtherNetwork,
    #[error("nobody answers, and a VPN is on: turn it off, or let it allow the local network")]
    Vpn,
    #[error(
        "nobody answers: the match has ended, or this Wi-Fi keeps devices apart, as guest networks do. A hotspot will work"
    )]
    Unreachable,
    #[error(
        "the others have gone quiet: their game is in the background, or the Wi-Fi has dropped. Everyone's place is kept"
    )]
    Quiet,
    #[error(
        "the link works one way only: check the firewall, VPN and local network permission on both devices"
    )]
    OneWay,
    #[error(
        "a player answers, but cannot reach the match's leader: try again, or use the leader's code"
    )]
    NoLeader,
    #[error("matches cannot be listed on this network: join by code")]
    NoDiscovery,
}

/// What a device knows when nothing comes back.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Symptoms {
    pub target: Option<SocketAddr>,
    /// Why the latest send failed, if it did.
    pub send_error: Option<ErrorKind>,
    /// Something from the other side does arrive.
    pub is_heard: bool,
}

impl Symptoms {
    pub(super) fn likely_cause(self, interfaces: &Interfaces) -> Trouble {
        let is_elsewhere = self.target.is_some_and(|target| interfaces.towards(target).is_none());
        let is_own = self.target.is_some_and(|target| target.ip().is_loopback());
        match self.send_error {
            Some(ErrorKind::PermissionDenied) => Trouble::Denied,
            _ if self.is_heard => Trouble::OneWay,
            _ if is_own => Trouble::Unreachable,
            _ if !interfaces.has_lan() => Trouble::NoWifi,
            _ if is_elsewhere => Trouble::OtherNetwork,
            // It is how iOS refuses a send to a neighbour when the player has denied access.
            Some(ErrorKind::HostUnreachable) if cfg!(target_os = "ios") => Trouble::Denied,
            // iOS always has tunnels, but only a VPN's has an IPv4 address. A computer's may be Docker's.
            _ if shunt_platform::IS_PHONE && interfaces.has(InterfaceKind::Virtual) => Trouble::Vpn,
            _ => Trouble::Unreachable,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::live::interfaces::tests::{at, on};

    #[test]
    fn each_failure_has_its_own_cause() {
        let wifi = on(&[(InterfaceKind::Wifi, "192.168.1.5/24")]);
        let mobile = on(&[(InterfaceKind::Cellular, "10.64.0.9/8")]);
        let silence = Symptoms { target: Some(at("192.168.1.9:1")), ..Symptoms::default() };
        for (symptoms, interfaces, cause) in [
            (silence, &wifi, Trouble::Unreachable),
            (silence, &mobile, Trouble::NoWifi),
            (
                Symptoms { target: Some(at("192.168.2.9:1")), ..silence },
                &wifi,
                Trouble::OtherNetwork,
            ),
            (Symptoms { target: Some(at("[fd00::9]:1")), ..silence }, &wifi, Trouble::OtherNetwork),
            (Symptoms { is_heard: true, ..silence }, &wifi, Trouble::OneWay),
            (
                Symptoms { send_error: Some(ErrorKind::PermissionDenied), ..silence },
                &wifi,
                Trouble::Denied,
            ),
        ] {
            assert_eq!(symptoms.likely_cause(interfaces), cause);
        }
    }
}
