//! How a player appears to the others.

use serde::{Deserialize, Serialize};

use super::Look;
use shunt_net::{MAX_PLAYERS, Wire, clean_name};
use shunt_sim::Kind;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Profile {
    pub name: String,
    /// An index into the palette, below [`MAX_PLAYERS`].
    pub colour: u8,
    pub kind: Kind,
    pub look: Look,
}

impl Profile {
    pub fn new(name: &str, colour: u8, kind: Kind) -> Self {
        Self { name: clean_name(name), colour: colour % MAX_PLAYERS, kind, look: Look::default() }
    }
}

impl Default for Profile {
    fn default() -> Self {
        Self::new("", 0, Kind::default())
    }
}

impl Wire for Profile {
    fn is_possible(&self) -> bool {
        *self == Self { look: self.look, ..Self::new(&self.name, self.colour, self.kind) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_clean_name_and_a_colour_of_the_palette_are_possible() {
        let clean = Profile::new(" Bea\n", 200, Kind::Bike);
        assert!(clean.is_possible());
        assert!(!Profile { name: "Bea\n".into(), ..clean.clone() }.is_possible());
        assert!(!Profile { colour: MAX_PLAYERS, ..clean }.is_possible());
    }
}
