//! What a player may earn and wear. The physics never sees it.

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Look {
    pub body: Body,
    pub horn: Horn,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Body {
    #[default]
    Stock,
    Bull,
    Rocket,
    Shark,
    Royal,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Horn {
    #[default]
    Beep,
    Clown,
    Truck,
    Fanfare,
}

impl Body {
    pub const ALL: [Self; 5] = [Self::Stock, Self::Bull, Self::Rocket, Self::Shark, Self::Royal];
}

impl Horn {
    pub const ALL: [Self; 4] = [Self::Beep, Self::Clown, Self::Truck, Self::Fanfare];
}
