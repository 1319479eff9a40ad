//! A message as bytes.
//!
//! Every bit pattern is refused, or decodes to finite values within the configured ranges.

mod bits;
mod message;
mod props;
mod settings;
mod stamp;
mod state;
mod vehicles;

pub use bits::{BitReader, BitWriter};
pub use message::reports_impact;
pub(crate) use message::{COUNT_CYCLE, Echo, Message, RateRequest};
pub(crate) use props::rest_as_received;
pub(crate) use settings::{Agreement, SettingsNote};
pub(crate) use stamp::Stamp;
pub(crate) use state::{as_received, exceeded_range};
pub(crate) use vehicles::{
    Hit, MOST_ACKS, MOST_REPORTS, MOST_SNAPSHOTS, MOST_TOUCHED, NamedSnapshot, VehicleSection,
    Watched,
};

/// No message is longer, so long as an input takes at most four bytes and
/// [`PropSettings::message_bytes`](crate::PropSettings::message_bytes) is not raised.
pub const MAX_MESSAGE_BYTES: usize = 1200;

/// Why a message was ignored.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum DecodeError {
    /// Its sender has not been inserted, as a peer, a hub or a client.
    #[error("the message is from an unknown peer")]
    UnknownPeer,
    /// It is cut short or has bytes left over. The sender may have another input type.
    #[error("the message is malformed, or was written with another input type")]
    Malformed,
    /// Its sender packs messages in another way, so they would be misread. Both sides are told.
    #[error(
        "the sender has another `up`, `ranges`, `props.spin_rad_per_s`, input type or library version"
    )]
    OtherSettings,
    /// The time of its arrival is not a finite number.
    #[error("the time of arrival is not finite")]
    Time,
}
