//! Joining a match by typing its address.

use std::net::{IpAddr, SocketAddr};

use crate::app::screen::{Context, Go, Screen};
use crate::app::settings::Settings;
use crate::app::ui::{THUMB, Text, Tone, Typed, Ui};
use crate::live::Role;
use crate::net::code::DEFAULT_PORT;

const LONGEST: usize = "255.255.255.255:65535".len();

pub(crate) struct JoinByAddress {
    typed: String,
}

impl JoinByAddress {
    pub(crate) fn new(settings: &Settings) -> Self {
        Self { typed: settings.last_address.chars().take(LONGEST).collect() }
    }
}

impl Screen for JoinByAddress {
    fn frame(&mut self, ui: &mut Ui, context: &mut Context) -> Go {
        let (mut body, back) = ui.page("Join a match");
        ui.keypad(body.cut_right(body.w * 0.5), "123.456:7890", 4, &mut self.typed, LONGEST);
        ui.field(body.cut_top(THUMB + 1.0), &self.typed, "Address");

        let address = parse(&self.typed);
        let tone = if address.is_some() { Tone::Primary } else { Tone::Disabled };
        let join =
            ui.button(body.cut_bottom(THUMB + 1.0), "Join", tone) || ui.was_typed(Typed::Enter);
        let help = "Be on the same Wi-Fi as the host, and type the address on their screen.";
        ui.paragraph(body.inset(1.0, 1.0), help, Text::SMALL.size(2.6));
        match address {
            Some(address) if join => {
                context.settings.last_address.clone_from(&self.typed);
                Go::start(context.settings.launch(Role::Join(address)))
            }
            _ => Go::back_if(back),
        }
    }
}

fn parse(text: &str) -> Option<SocketAddr> {
    let with_default_port = || text.parse::<IpAddr>().map(|ip| SocketAddr::new(ip, DEFAULT_PORT));
    let address: SocketAddr = text.parse().or_else(|_| with_default_port()).ok()?;
    (address.port() != 0 && !address.ip().is_unspecified()).then_some(address)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_address_needs_four_numbers_and_may_have_a_port() {
        assert_eq!(parse("10.0.0.7"), Some(([10, 0, 0, 7], DEFAULT_PORT).into()));
        assert_eq!(parse("10.0.0.7:81"), Some(([10, 0, 0, 7], 81).into()));
        for text in ["", "10.0.0", "10.0.0.256", "10.0.0.7:", "10.0.0.7:0", "0.0.0.0"] {
            assert_eq!(parse(text), None, "{text}");
        }
    }
}
