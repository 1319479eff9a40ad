//! A device's one laminar endpoint, driven by hand so that it needs no socket or clock of its own.
//!
//! Only `Packet::unreliable` is used: laminar's other kinds lose, repeat or corrupt messages.

use std::io;
use std::net::{Ipv4Addr, SocketAddr, SocketAddrV4};
use std::time::{Duration, Instant};

use laminar::{Config, ConnectionManager, DatagramSocket, Packet, SocketEvent, VirtualConnection};

use super::Transmit;

/// laminar's header on an unreliable packet. It would not check all of this itself.
const FRAMING: [u8; 5] = [0x54, 0x09, 0, 0, 0];
pub const FRAMING_BYTES: usize = FRAMING.len();
/// Fits IPv6's smallest MTU, so nothing is ever fragmented.
pub const MAX_DATAGRAM_BYTES: usize = 1232;
/// Leaves room for the packet in which a relay would carry it.
pub(super) const MAX_UNWRAPPED_BYTES: usize = 1200;
/// A connection costs 1.86 MB, so everyone who is not a player shares one, under this address.
const STRANGERS: SocketAddr = SocketAddr::V4(SocketAddrV4::new(Ipv4Addr::UNSPECIFIED, 1));
/// Fifteen other devices, and a few that have just changed address.
const MOST_CONNECTIONS: usize = 20;
const IDLE_S: f64 = 10.0;

pub struct Endpoint {
    laminar: ConnectionManager<MemorySocket, VirtualConnection>,
    /// laminar wants an `Instant`, so the device's clock is laid out from this one.
    epoch: Instant,
    /// The devices with a connection of their own, and when each was last sent to.
    devices: Vec<(SocketAddr, f64)>,
}

impl Endpoint {
    pub fn new() -> Self {
        let config = Config {
            idle_connection_timeout: Duration::from_secs_f64(IDLE_S),
            max_unestablished_connections: MOST_CONNECTIONS as u16 + 1,
            ..Config::default()
        };
        let laminar = ConnectionManager::new(MemorySocket::default(), config);
        Self { laminar, epoch: Instant::now(), devices: Vec::new() }
    }

    /// The payload of a datagram, if it is one of ours.
    pub fn receive(&mut self, datagram: &[u8], from: SocketAddr, now: f64) -> Option<Vec<u8>> {
        if !datagram.starts_with(&FRAMING) || datagram.len() > MAX_DATAGRAM_BYTES {
            return None;
        }
        self.laminar.socket_mut().inbound = Some((datagram.to_vec(), self.connection(from)));
        self.poll(now)
    }

    /// The datagram that carries a packet.
    pub fn send(&mut self, transmit: Transmit, now: f64) -> Option<Vec<u8>> {
        if transmit.player.is_some() {
            self.devices.retain(|&(device, used)| device != transmit.to && now - used < IDLE_S);
            if self.devices.len() < MOST_CONNECTIONS {
                self.devices.push((transmit.to, now));
            }
        }
        let packet = Packet::unreliable(self.connection(transmit.to), transmit.payload);
        self.laminar.event_sender().send(packet).ok()?;
        self.poll(now);
        self.laminar.socket_mut().outbound.take()
    }

    fn connection(&self, address: SocketAddr) -> SocketAddr {
        if self.devices.iter().any(|&(device, _)| device == address) { address } else { STRANGERS }
    }

    fn poll(&mut self, now: f64) -> Option<Vec<u8>> {
        self.laminar.manual_poll(self.epoch + Duration::from_secs_f64(now.max(0.0)));
        self.laminar.event_receiver().try_iter().fold(None, |payload, event| match event {
            SocketEvent::Packet(packet) => Some(packet.payload().to_vec()),
            _ => payload,
        })
    }
}

/// laminar's socket. It holds one datagram each way, so each keeps its address and arrival time.
#[derive(Debug, Default)]
struct MemorySocket {
    inbound: Option<(Vec<u8>, SocketAddr)>,
    outbound: Option<Vec<u8>>,
}

impl DatagramSocket for MemorySocket {
    fn send_packet(&mut self, _: &SocketAddr, datagram: &[u8]) -> io::Result<usize> {
        self.outbound = Some(datagram.to_vec());
        Ok(datagram.len())
    }

    fn receive_packet<'a>(&mut self, buffer: &'a mut [u8]) -> io::Result<(&'a [u8], SocketAddr)> {
        let (datagram, from) = self.inbound.take().ok_or(io::ErrorKind::WouldBlock)?;
        let buffer = &mut buffer[..datagram.len()];
        buffer.copy_from_slice(&datagram);
        Ok((buffer, from))
    }

    fn local_addr(&self) -> io::Result<SocketAddr> {
        Ok(super::LOCAL)
    }

    fn is_blocking_mode(&self) -> bool {
        false
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::PlayerId;

    fn address(port: u16) -> SocketAddr {
        SocketAddr::from(([127, 0, 0, 1], port))
    }

    #[test]
    fn the_largest_payload_crosses_whole_and_anything_else_is_dropped() {
        let payload = vec![7; MAX_DATAGRAM_BYTES - FRAMING_BYTES];
        let transmit =
            Transmit { to: address(2), player: Some(PlayerId(1)), payload: payload.clone() };
        let datagram = Endpoint::new().send(transmit, 0.0).unwrap();
        let mut receiver = Endpoint::new();
        assert_eq!(receiver.receive(&datagram, address(1), 0.0), Some(payload));
        for bad in [&[][..], &datagram[1..], &[&datagram[..], &[0]].concat()] {
            assert_eq!(receiver.receive(bad, address(1), 0.0), None);
        }
    }

    #[test]
    fn neither_strangers_nor_a_wandering_player_multiply_connections() {
        let mut endpoint = Endpoint::new();
        for port in 1..200 {
            endpoint.receive(&[&FRAMING[..], &[1]].concat(), address(port), 0.0);
            endpoint.send(Transmit { to: address(port), player: None, payload: vec![1] }, 0.0);
        }
        assert!(endpoint.devices.is_empty());
        for port in 1..200 {
            let transmit =
                Transmit { to: address(port), player: Some(PlayerId(1)), payload: vec![1] };
            assert!(endpoint.send(transmit, 0.0).is_some());
        }
        assert_eq!(endpoint.devices.len(), MOST_CONNECTIONS);
    }
}
