//! No two players keep names that look alike.

use crate::{Seat, Session};
use shunt_net::MAX_NAME_CHARS;

/// One bit for each character up to U+FFFF, set if the fonts have it. `scripts/subset-fonts` writes it.
const COVERAGE: &[u8] = include_bytes!("../../assets/coverage.bin");
/// Cyrillic and Greek letters, and the Latin ones that they are drawn like.
const TWINS: [&str; 2] =
    ["АВЕКМНОРСТХаеорсухіΑΒΕΖΗΙΚΜΝΟΡΤΥΧο", "ABEKMHOPCTXaeopcyxiABEZHIKMNOPTYXo"];

/// Any other character shows as a box.
pub fn can_draw(character: char) -> bool {
    let code = character as usize;
    COVERAGE.get(code / 8).is_some_and(|byte| byte >> (code % 8) & 1 == 1)
}

/// `wanted`, with a number after it if someone else has a better claim to it: a person before a bot,
/// then by number. Whoever has left keeps a name for as long as the results show it.
pub(super) fn settle(wanted: &str, session: &Session) -> String {
    let (own, ledger) = (session.own_seat(), session.ledger());
    let cup = ledger.round().and_then(|round| round.cup);
    let has_claim = |seat: &Seat| match seat.is_here() {
        true => (seat.is_bot, seat.number) < (own.is_bot, own.number),
        false => {
            ledger.record(seat.id).is_some()
                || cup.iter().flat_map(|cup| cup.entrants()).any(|it| it.id == seat.id.short())
        }
    };
    let is_free = |name: &String| {
        let mut others = session.seats().filter(|seat| seat.id != own.id);
        !others.any(|seat| look_alike(name, &seat.profile.name) && has_claim(seat))
    };
    let numbered = (2..).map(|number| numbered(wanted, number));
    [wanted.to_owned()].into_iter().chain(numbered).find(is_free).unwrap_or_default()
}

fn numbered(name: &str, number: u32) -> String {
    let suffix = format!(" {number}");
    let stem: String = name.chars().take(MAX_NAME_CHARS - suffix.len()).collect();
    stem.trim_end().to_owned() + &suffix
}

/// Case, spaces and boxes do not tell two names apart.
fn look_alike(a: &str, b: &str) -> bool {
    fn letters(name: &str) -> impl Iterator<Item = char> {
        let latin = |letter: char| {
            let mut twins = TWINS[0].chars().zip(TWINS[1].chars());
            twins.find(|twin| twin.0 == letter).map_or(letter, |twin| twin.1)
        };
        let seen = name.chars().filter(|&it| can_draw(it) && !it.is_whitespace());
        seen.map(latin).flat_map(char::to_lowercase)
    }
    letters(a).eq(letters(b))
}
