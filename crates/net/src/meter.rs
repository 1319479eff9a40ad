//! Counting traffic, and limiting it.

/// How quickly a rate forgets, in seconds.
const MEMORY_S: f64 = 1.5;

/// Recent packets and bytes a second.
#[derive(Clone, Copy, Debug, Default)]
pub struct Meter {
    packets: f64,
    bytes: f64,
    at: f64,
}

impl Meter {
    pub(super) fn count(&mut self, now: f64, bytes: usize) {
        let kept = self.kept(now);
        *self = Self {
            packets: self.packets * kept + 1.0,
            bytes: self.bytes * kept + bytes as f64,
            at: now,
        };
    }

    pub fn packets_and_bytes_per_s(&self, now: f64) -> (f32, f32) {
        let scale = self.kept(now) / MEMORY_S;
        ((self.packets * scale) as f32, (self.bytes * scale) as f32)
    }

    fn kept(&self, now: f64) -> f64 {
        ((self.at - now).min(0.0) / MEMORY_S).exp()
    }
}

/// Allows `per_s` actions a second, and up to a second's worth at once.
#[derive(Debug)]
pub(super) struct RateLimit {
    per_s: f64,
    /// When the actions so far would have ended, had they come at the allowed rate.
    busy_until: f64,
}

impl RateLimit {
    pub(super) fn new(per_s: f64) -> Self {
        Self { per_s, busy_until: f64::NEG_INFINITY }
    }

    pub(super) fn allows(&mut self, now: f64) -> bool {
        self.allows_many(1, now)
    }

    pub(super) fn allows_many(&mut self, actions: usize, now: f64) -> bool {
        let allowed = self.busy_until < now + 1.0;
        if allowed {
            self.busy_until = self.busy_until.max(now) + actions as f64 / self.per_s;
        }
        allowed
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_meter_settles_on_the_true_rate() {
        let mut meter = Meter::default();
        (0..200).for_each(|n| meter.count(f64::from(n) * 0.05, 40));
        let (packets, bytes) = meter.packets_and_bytes_per_s(9.975);
        assert!((packets - 20.0).abs() < 0.2 && (bytes - 800.0).abs() < 8.0);
    }

    #[test]
    fn a_flood_gets_only_the_allowed_rate() {
        let mut limit = RateLimit::new(50.0);
        let allowed = (0..10_000).filter(|&n| limit.allows(f64::from(n) / 1000.0)).count();
        assert!((500..=551).contains(&allowed), "{allowed}");
    }
}
