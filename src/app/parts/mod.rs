//! What several screens draw or say.

pub(crate) mod chart;
pub(crate) mod driver;
pub(crate) mod figure_table;
pub(crate) mod graphs;
pub(crate) mod link;
pub(crate) mod map_picker;
pub(crate) mod options;
pub(crate) mod overview;
pub(crate) mod player_list;
pub(crate) mod ready;
pub(crate) mod replay;
pub(crate) mod vehicle_picker;
pub(crate) mod wording;
