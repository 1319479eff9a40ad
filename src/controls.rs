//! What a driver asks of a vehicle.

/// Every kind of vehicle takes the same controls, and ignores those that it has no use for.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Controls {
    /// 0 to 1.
    pub throttle: f32,
    /// 0 to 1. Held at a standstill, it reverses.
    pub brake: f32,
    /// -1 (left) to 1 (right).
    pub steer: f32,
    /// Aircraft only: -1 (sink) to 1 (climb), where 0 holds height.
    pub lift: f32,
    pub handbrake: bool,
}
