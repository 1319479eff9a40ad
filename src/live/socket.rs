//! The UDP socket, with a thread that stamps each datagram the moment that it arrives.

use std::io::{self, ErrorKind};
use std::net::{Ipv4Addr, Ipv6Addr, SocketAddr, UdpSocket};
use std::sync::mpsc::{self, Receiver, SyncSender, TrySendError};
use std::sync::{Arc, Weak};
use std::thread;
use std::time::{Duration, Instant};

use super::Error;
use crate::net::MAX_DATAGRAM_BYTES;

pub(crate) const DEFAULT_PORT: u16 = 47_800;
/// Datagrams waiting for the next frame. Any more are dropped, so a flood costs at most 2.5 MB.
const BACKLOG: usize = 2048;
/// How soon the thread notices that the socket is no longer wanted.
const WAKE_EVERY: Duration = Duration::from_millis(250);

pub(super) struct Arrival {
    pub datagram: Vec<u8>,
    pub from: SocketAddr,
    pub time: f64,
}

pub(super) struct Socket {
    udp: Arc<UdpSocket>,
    address: SocketAddr,
    arrivals: Receiver<Arrival>,
}

impl Socket {
    pub(super) fn for_host(bind: Option<SocketAddr>, epoch: Instant) -> Result<Self, Error> {
        let anywhere = |port| SocketAddr::from((Ipv4Addr::UNSPECIFIED, port));
        match bind {
            Some(address) => Self::open(address, epoch),
            None => Self::open(anywhere(DEFAULT_PORT), epoch)
                .or_else(|_| Self::open(anywhere(0), epoch)),
        }
    }

    pub(super) fn for_joiner(
        bind: Option<SocketAddr>,
        member: SocketAddr,
        epoch: Instant,
    ) -> Result<Self, Error> {
        let anywhere = match member {
            SocketAddr::V4(_) => SocketAddr::from((Ipv4Addr::UNSPECIFIED, 0)),
            SocketAddr::V6(_) => SocketAddr::from((Ipv6Addr::UNSPECIFIED, 0)),
        };
        Self::open(bind.unwrap_or(anywhere), epoch)
    }

    fn open(address: SocketAddr, epoch: Instant) -> Result<Self, Error> {
        let open = || -> io::Result<Self> {
            let udp = Arc::new(UdpSocket::bind(address)?);
            udp.set_read_timeout(Some(WAKE_EVERY))?;
            let (sender, arrivals) = mpsc::sync_channel(BACKLOG);
            let listener = Arc::downgrade(&udp);
            thread::Builder::new()
                .name("udp".into())
                .spawn(move || listen(&listener, &sender, epoch))?;
            Ok(Self { address: udp.local_addr()?, udp, arrivals })
        };
        open().map_err(|cause| Error::Bind(address, cause))
    }

    pub(super) fn address(&self) -> SocketAddr {
        self.address
    }

    pub(super) fn arrivals(&self) -> impl Iterator<Item = Arrival> {
        self.arrivals.try_iter().take(BACKLOG)
    }

    /// A datagram that cannot be sent is a lost one, which the protocol expects.
    pub(super) fn send(&self, datagram: &[u8], to: SocketAddr) {
        if let Err(error) = self.udp.send_to(datagram, to) {
            log::debug!("cannot send to {to}: {error}");
        }
    }
}

fn listen(udp: &Weak<UdpSocket>, arrivals: &SyncSender<Arrival>, epoch: Instant) {
    // One byte more than is allowed, so that a longer datagram is refused and not cut to fit.
    let mut buffer = [0; MAX_DATAGRAM_BYTES + 1];
    while let Some(udp) = udp.upgrade() {
        match udp.recv_from(&mut buffer) {
            Ok((length, from)) => {
                let time = epoch.elapsed().as_secs_f64();
                let arrival = Arrival { datagram: buffer[..length].to_vec(), from, time };
                if let Err(TrySendError::Disconnected(_)) = arrivals.try_send(arrival) {
                    return;
                }
            }
            // Windows reports a departed player's closed port here.
            Err(error)
                if matches!(
                    error.kind(),
                    ErrorKind::WouldBlock
                        | ErrorKind::TimedOut
                        | ErrorKind::Interrupted
                        | ErrorKind::ConnectionReset
                ) => {}
            Err(error) => {
                log::debug!("cannot receive: {error}");
                thread::sleep(Duration::from_millis(10));
            }
        }
    }
}
