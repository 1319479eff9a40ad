//! The networks that the device is on, and what a phone must be asked for while it plays on one.

use std::net::{IpAddr, SocketAddr};
use std::sync::atomic::{AtomicUsize, Ordering};

use crate::net::code::{self, DEFAULT_PORT, Mistake, Subnet};
use crate::platform::{self, Interface, InterfaceKind, LanNeeds};

/// Listing the interfaces is a system call, and they seldom change.
const LOOK_EVERY_S: f64 = 2.0;

/// A match starts before the search that found it has ended, so the last to end lets go.
static HOLDERS: AtomicUsize = AtomicUsize::new(0);

/// What friends type when they cannot see the match.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Invitation {
    pub code: Option<String>,
    pub address: String,
}

/// The device's interfaces, best first, less those that `--bind` rules out.
#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Interfaces(pub Vec<Interface>);

impl Interfaces {
    pub(super) fn list(bind: Option<IpAddr>) -> Self {
        let mut all = platform::network_interfaces().unwrap_or_default();
        if let Some(IpAddr::V4(bound)) = bind.filter(|bound| !bound.is_unspecified()) {
            let holder = all
                .iter()
                .filter(|own| subnet(own).contains(bound))
                .min_by_key(|own| own.address != bound);
            all = Vec::from_iter(holder.map(|own| Interface { address: bound, ..own.clone() }));
        } else if bind.is_some_and(|bound| !bound.is_unspecified()) {
            all.clear();
        }
        Self(all)
    }

    pub(super) fn has(&self, kind: InterfaceKind) -> bool {
        self.0.iter().any(|own| own.kind == kind)
    }

    pub(super) fn has_lan(&self) -> bool {
        self.0.iter().any(|own| own.kind <= InterfaceKind::Other)
    }

    /// Where other players may be. A computer with no LAN can still play with itself.
    pub(super) fn playable(&self) -> Vec<Interface> {
        let is_playable = |own: &&Interface| match own.kind {
            InterfaceKind::Cellular => false,
            InterfaceKind::Virtual | InterfaceKind::Loopback => {
                !self.has_lan() && !platform::IS_PHONE
            }
            _ => true,
        };
        self.0.iter().filter(is_playable).cloned().collect()
    }

    /// The interface whose own network holds `address`.
    pub(super) fn towards(&self, address: IpAddr) -> Option<&Interface> {
        let IpAddr::V4(address) = address else { return None };
        self.0.iter().find(|own| subnet(own).contains(address))
    }

    /// On the network of `member`, if there is one, and otherwise on the best.
    fn home(&self, member: Option<IpAddr>) -> Option<Interface> {
        let shared = member
            .and_then(|member| self.towards(member))
            .filter(|own| own.kind != InterfaceKind::Loopback);
        shared.cloned().or_else(|| self.playable().into_iter().next())
    }

    pub(super) fn invitation(&self, port: u16, member: Option<IpAddr>) -> Option<Invitation> {
        let home = self.home(member)?;
        let suffix = if port == DEFAULT_PORT { String::new() } else { format!(":{port}") };
        Some(Invitation {
            code: code::encode(subnet(&home), port),
            address: format!("{}{suffix}", home.address),
        })
    }

    fn resolve(&self, text: &str) -> Result<SocketAddr, Mistake> {
        code::resolve(text, &self.playable().iter().map(subnet).collect::<Vec<_>>())
    }
}

/// Where a typed code or address leads from this device.
pub(crate) fn resolve(text: &str, bind: Option<IpAddr>) -> Result<SocketAddr, Mistake> {
    Interfaces::list(bind).resolve(text)
}

fn subnet(interface: &Interface) -> Subnet {
    Subnet { address: interface.address, prefix_length: interface.prefix_length }
}

/// Holds the phone's Wi-Fi locks for as long as it lives. Make it before any socket.
pub(super) struct Network {
    pub interfaces: Interfaces,
    bind: Option<IpAddr>,
    /// The player that this device joined through.
    member: Option<IpAddr>,
    pub needs: LanNeeds,
    looked_at: f64,
}

impl Network {
    pub(super) fn hold(bind: Option<IpAddr>, member: Option<IpAddr>, multicast: bool) -> Self {
        HOLDERS.fetch_add(1, Ordering::Relaxed);
        let needs = LanNeeds { multicast, low_latency: false, bind_to_wifi: false };
        let mut network =
            Self { interfaces: Interfaces::list(bind), bind, member, needs, looked_at: 0.0 };
        network.ask();
        network
    }

    /// Whether the playable interfaces have changed, after which sockets must be opened again.
    pub(super) fn has_changed(&mut self, now: f64) -> bool {
        if now - self.looked_at < LOOK_EVERY_S {
            return false;
        }
        self.looked_at = now;
        let before = std::mem::replace(&mut self.interfaces, Interfaces::list(self.bind));
        let has_changed = before.playable() != self.interfaces.playable();
        if has_changed {
            self.ask();
        }
        has_changed
    }

    pub(super) fn invitation(&self, port: u16) -> Option<Invitation> {
        self.interfaces.invitation(port, self.member)
    }

    pub(super) fn amend(&mut self, change: impl FnOnce(&mut LanNeeds)) {
        let before = self.needs;
        change(&mut self.needs);
        if self.needs != before {
            self.ask();
        }
    }

    fn ask(&mut self) {
        let home = self.interfaces.home(self.member);
        self.needs.bind_to_wifi = home.is_some_and(|home| home.kind == InterfaceKind::Wifi);
        platform::hold_lan(self.needs);
    }
}

impl Drop for Network {
    fn drop(&mut self) {
        if HOLDERS.fetch_sub(1, Ordering::Relaxed) == 1 {
            platform::release_lan();
        }
    }
}

#[cfg(test)]
pub(super) mod tests {
    use InterfaceKind::{Cellular, Hotspot, Loopback, Virtual, Wifi};

    use super::*;

    /// No socket is opened on these.
    pub(in crate::live) fn on(networks: &[(InterfaceKind, [u8; 4], u8)]) -> Interfaces {
        let interface = |&(kind, address, prefix_length): &(_, [u8; 4], _)| Interface {
            name: format!("{kind:?}"),
            address: address.into(),
            prefix_length,
            kind,
        };
        let mut all: Vec<_> = networks.iter().map(interface).collect();
        all.sort_by_key(|own| own.kind);
        Interfaces(all)
    }

    #[test]
    fn a_host_with_mobile_data_a_vpn_and_a_hotspot_offers_the_hotspot() {
        let host = on(&[
            (Cellular, [10, 64, 0, 9], 8),
            (Virtual, [10, 8, 0, 2], 24),
            (Hotspot, [172, 20, 10, 1], 28),
            (Loopback, [127, 0, 0, 1], 8),
        ]);
        assert_eq!(host.playable(), host.0[..1]);
        let Invitation { code, address } = host.invitation(DEFAULT_PORT, None).unwrap();
        assert_eq!(address, "172.20.10.1");
        let guest = on(&[(Cellular, [10, 64, 0, 7], 8), (Wifi, [172, 20, 10, 2], 28)]);
        assert_eq!(guest.resolve(&code.unwrap()), Ok(([172, 20, 10, 1], DEFAULT_PORT).into()));
    }

    #[test]
    fn a_joiner_offers_its_address_on_the_match_s_network() {
        let joiner = on(&[(Hotspot, [172, 20, 10, 1], 28), (Wifi, [10, 1, 7, 200], 22)]);
        let invitation = joiner.invitation(DEFAULT_PORT + 1, Some([10, 1, 4, 1].into())).unwrap();
        assert_eq!(invitation.address, "10.1.7.200:47801");
        let guest = on(&[(Wifi, [10, 1, 5, 5], 22)]);
        assert_eq!(guest.resolve(&invitation.code.unwrap()), guest.resolve(&invitation.address));
    }

    #[test]
    fn mobile_data_alone_offers_nothing() {
        assert_eq!(on(&[(Cellular, [10, 64, 0, 9], 8)]).invitation(DEFAULT_PORT, None), None);
    }
}
