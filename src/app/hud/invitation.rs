//! Tells a host who is still alone where friends can join.

use std::net::SocketAddr;

use crate::app::screen::{Context, Go, Layer, Slots};
use crate::app::ui::{Text, Ui};
use crate::live::Live;
use crate::net::code::DEFAULT_PORT;
use crate::platform;

#[derive(Default)]
pub(super) struct Invitation {
    /// Looked up once, because listing the interfaces is a system call.
    address: Option<String>,
}

impl Layer for Invitation {
    fn frame(&mut self, ui: &mut Ui, context: &mut Context, slots: &Slots) -> Go {
        let alone = context.view.as_ref().is_some_and(|view| view.vehicles.len() == 1);
        if let Some(bound) = context.live.as_ref().and_then(Live::address).filter(|_| alone) {
            ui.panel(slots.status);
            let [caption, address] = slots.status.inset(1.0, 1.0).rows();
            ui.label(caption, "Friends join at", Text::SMALL.centre());
            ui.label(
                address,
                self.address.get_or_insert_with(|| reachable(bound)),
                Text::BODY.centre(),
            );
        }
        Go::Stay
    }
}

fn reachable(mut address: SocketAddr) -> String {
    if address.ip().is_unspecified() {
        match platform::network_interfaces().unwrap_or_default().first() {
            Some(interface) => address.set_ip(interface.address.into()),
            None => return "no network".into(),
        }
    }
    if address.port() == DEFAULT_PORT { address.ip().to_string() } else { address.to_string() }
}
