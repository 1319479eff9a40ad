//! Makes every sound from arithmetic.

use std::f32::consts::TAU;

use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;

use crate::app::model_file::{ModelFile, PropLook, PropSound, Voice};
use shunt_game::Horn;
use shunt_sim::{Kind, Pickup, PropKind};

const RATE_HZ: f32 = 44_100.0;
/// The mixer clicks where a loop ends unless that is also the end of its buffer, so this is a
/// multiple of any likely buffer's length.
const LOOP_SAMPLES: usize = 16_384;
/// Every pitch in a loop is a multiple of this, so that its end meets its start.
pub(super) const LOOP_HZ: f32 = RATE_HZ / LOOP_SAMPLES as f32;
const PEAK: f32 = 0.9;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Clip {
    /// The mixer cannot change pitch, so each engine speed is a loop of its own, with this many beats.
    Engine(Kind, u16),
    Skid,
    /// Water, gravel and wind.
    Rush,
    Boost,
    /// Bodywork along a wall.
    Scrape,
    Knock,
    Crash,
    /// A crash that breaks glass.
    Smash,
    Wreck,
    Prop(PropKind),
    /// It plays as a loop for as long as the horn sounds, so that its volume can follow the vehicle.
    Horn(Horn),
    /// A pickup that is used.
    Pickup(Pickup),
    Chime(Tune),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Tune {
    Count,
    Start,
    Gate,
    Finish,
    Box,
    Pickup,
    Missed,
    Takedown,
}

impl Clip {
    pub(super) fn samples(self) -> Vec<f32> {
        let mut samples = match self {
            Self::Engine(kind, beats) => engine(&ModelFile::of(kind).voice, beats),
            Self::Skid => skid(),
            Self::Rush => noise(LOOP_SAMPLES, 900.0),
            Self::Boost => roar(1800.0, 12.0),
            Self::Scrape => roar(6000.0, 31.0),
            Self::Knock => impact(0.25, 0.25),
            Self::Crash => impact(0.8, 1.0),
            Self::Smash => with_glass(impact(1.2, 1.0)),
            Self::Wreck => with_glass(boom()),
            Self::Prop(kind) => clonk(&PropLook::of(kind).sound),
            Self::Horn(horn) => blast(horn),
            Self::Pickup(Pickup::Oil) => sweep(0.45, [520.0, 90.0], 0.5),
            Self::Pickup(Pickup::Barrels) => clonk(&PropLook::of(PropKind::Drum).sound),
            Self::Pickup(Pickup::Shock) => sweep(0.9, [1500.0, 40.0], 2.5),
            Self::Pickup(Pickup::Ram) => sweep(0.7, [55.0, 190.0], 0.6),
            Self::Pickup(Pickup::Rocket) => sweep(1.3, [140.0, 900.0], 5.0),
            Self::Chime(Tune::Box) => chime(&[880.0, 1318.5, 987.8, 1480.0, 1108.7, 1661.2], 0.09),
            Self::Chime(Tune::Pickup) => chime(&[1318.5, 1975.5], 0.5),
            Self::Chime(Tune::Missed) => chime(&[392.0, 293.7], 0.25),
            Self::Chime(Tune::Takedown) => chime(&[440.0, 659.3, 880.0, 880.0, 1318.5], 0.7),
            Self::Chime(Tune::Count) => chime(&[587.3], 0.35),
            Self::Chime(Tune::Start) => chime(&[1174.7], 0.9),
            Self::Chime(Tune::Gate) => chime(&[1174.7, 1760.0], 0.3),
            Self::Chime(Tune::Finish) => chime(&[587.3, 740.0, 880.0, 1174.7, 1480.0], 1.0),
        };
        let loudest =
            samples.iter().fold(f32::EPSILON, |loudest, sample| loudest.max(sample.abs()));
        samples.iter_mut().for_each(|sample| *sample *= PEAK / loudest);
        samples
    }

    /// Mono, in 16 bits.
    pub(super) fn wav(self) -> Vec<u8> {
        let samples = self.samples();
        let (rate, bytes) = (RATE_HZ as u32, 2 * samples.len() as u32);
        let (pcm_and_mono, two_bytes_and_16_bits) = (0x0001_0001, 0x0010_0002);
        let format =
            [16, pcm_and_mono, rate, 2 * rate, two_bytes_and_16_bits].map(u32::to_le_bytes);
        let mut wav = [
            b"RIFF",
            &(36 + bytes).to_le_bytes()[..],
            b"WAVEfmt ",
            format.as_flattened(),
            b"data",
            &bytes.to_le_bytes(),
        ]
        .concat();
        wav.extend(samples.iter().flat_map(|sample| ((sample * 32_767.0) as i16).to_le_bytes()));
        wav
    }
}

/// Each beat rings the exhaust and puffs some noise. A phone's speaker cannot play the beat's own
/// pitch, but the ear finds it in the ringing.
fn engine(voice: &Voice, beats: u16) -> Vec<f32> {
    let (beats, hiss) = (f32::from(beats), noise(LOOP_SAMPLES, 2200.0));
    let ring = (voice.ring_hz / (beats * LOOP_HZ)).max(1.0) + 0.6;
    let sample = |(index, hiss): (usize, &f32)| {
        let turns = index as f32 / LOOP_SAMPLES as f32 * beats;
        let phase = turns.fract();
        let unevenness = [1.0, 0.72, 0.9, 0.64][turns as usize % 4];
        let envelope =
            (-voice.decay * phase).exp() * (phase * 25.0).min(1.0) * ((1.0 - phase) * 8.0).min(1.0);
        let tone = (TAU * ring * phase).sin() + 0.4 * (TAU * 2.3 * ring * phase).sin();
        let pulse = (tone * (1.0 - voice.rasp) + hiss * voice.rasp * 5.0) * envelope * unevenness;
        (1.5 * pulse + 0.35 * (TAU * phase).sin()).tanh()
    };
    hiss.iter().enumerate().map(sample).collect()
}

fn skid() -> Vec<f32> {
    let (waver, hiss) = (noise(LOOP_SAMPLES, 30.0), noise(LOOP_SAMPLES, 3000.0));
    let sample = |index: usize| {
        let turn = TAU * index as f32 / LOOP_SAMPLES as f32;
        let squeal = |cycles: f32| (turn * cycles + waver[index] * cycles * 0.35).sin();
        squeal(330.0) + 0.6 * squeal(447.0) + 0.25 * squeal(668.0) + 1.5 * hiss[index]
    };
    (0..LOOP_SAMPLES).map(sample).collect()
}

/// Overdriven noise that flutters this many times in a loop.
fn roar(cutoff_hz: f32, flutters: f32) -> Vec<f32> {
    let [hiss, rumble] = [cutoff_hz, cutoff_hz / 10.0].map(|hz| noise(LOOP_SAMPLES, hz));
    let sample = |index: usize| {
        let flutter = 1.0 + 0.35 * (TAU * flutters * index as f32 / LOOP_SAMPLES as f32).sin();
        (2.5 * hiss[index] * flutter + 8.0 * rumble[index]).tanh()
    };
    (0..LOOP_SAMPLES).map(sample).collect()
}

/// Overdrives `wave`, which is given each sample's index and time, and fades it out.
fn struck(seconds: f32, wave: impl Fn(usize, f32) -> f32) -> Vec<f32> {
    let times = (0..(seconds * RATE_HZ) as usize).map(|index| (index, index as f32 / RATE_HZ));
    times.map(|(index, time)| wave(index, time).tanh() * (1.0 - time / seconds)).collect()
}

/// A falling thud, a crunch, and the clang of panels.
fn impact(seconds: f32, harshness: f32) -> Vec<f32> {
    let crunch = noise((seconds * RATE_HZ) as usize, 600.0 + 2600.0 * harshness);
    struck(seconds, |at, time| {
        let fade = |rate: f32| (-rate * time / seconds).exp();
        let thud = (TAU * (60.0 * time + 5.0 * (1.0 - (-30.0 * time).exp()))).sin() * fade(9.0);
        let clang: f32 =
            [417.0, 693.0, 1130.0, 1871.0].iter().map(|hz| (TAU * hz * time).sin()).sum();
        let rattle = 1.0 + 0.6 * (TAU * 23.0 * time).sin();
        1.4 * thud + 5.0 * crunch[at] * rattle * fade(8.0) + 0.16 * harshness * clang * fade(7.0)
    })
}

/// A blast that dies away to a rumble. It is overdriven, so that a phone's speaker has overtones to play.
fn boom() -> Vec<f32> {
    const SECONDS: f32 = 1.7;
    let [blast, rumble] = [2400.0, 220.0].map(|hz| noise((SECONDS * RATE_HZ) as usize, hz));
    struck(SECONDS, |at, time| {
        let thud = (TAU * (42.0 * time + 9.0 * (1.0 - (-14.0 * time).exp()))).sin();
        (6.0 * blast[at] + 2.5 * thud) * (-7.0 * time).exp()
            + 22.0 * rumble[at] * (-2.2 * time).exp()
    })
}

/// A harsh tone that glides from one pitch to another, under a `rush` of noise.
fn sweep(seconds: f32, [from_hz, to_hz]: [f32; 2], rush: f32) -> Vec<f32> {
    let (hiss, rate) =
        (noise((seconds * RATE_HZ) as usize, 2000.0), (to_hz / from_hz).ln() / seconds);
    struck(seconds, |at, time| {
        let turns = from_hz * (rate * time).exp_m1() / rate;
        (3.0 * (TAU * turns).sin() + 2.0 * rush * hiss[at]) * (time * 100.0).min(1.0)
    })
}

/// Adds the tinkle of falling pieces, which thins out.
fn with_glass(mut samples: Vec<f32>) -> Vec<f32> {
    let mut random = Pcg32::seed_from_u64(samples.len() as u64);
    for _ in 0..40 {
        let (late, hz) = (random.random::<f32>().powi(2), random.random_range(2800.0..7500.0));
        let start = ((0.03 + 0.7 * late) * samples.len() as f32) as usize;
        for (index, sample) in samples[start..].iter_mut().take(3000).enumerate() {
            let time = index as f32 / RATE_HZ;
            *sample += 0.16 * (1.0 - 0.7 * late) * (TAU * hz * time).sin() * (-70.0 * time).exp();
        }
    }
    samples
}

/// Something hollow that is struck: a few unrelated tones, of which the higher die sooner, and a slap.
fn clonk(&PropSound { pitch_hz, ring_s, rasp }: &PropSound) -> Vec<f32> {
    let slap = noise((ring_s * RATE_HZ) as usize, 6.0 * pitch_hz);
    struck(ring_s, |at, time| {
        let fade = |rate: f32| (-rate * time / ring_s).exp();
        let tone =
            |ratio: f32| (TAU * pitch_hz * ratio * time).sin() * fade(3.0 + ratio) / ratio.sqrt();
        let ring: f32 = [1.0, 1.59, 2.65, 4.15].map(tone).iter().sum();
        ring * (1.0 - rasp) + 8.0 * rasp * slap[at] * fade(9.0)
    })
}

/// Reeds that sound together. Each note has its start, its end, its pitch, and how far that rises.
fn blast(horn: Horn) -> Vec<f32> {
    let (notes, chord): (&[[f32; 4]], &[f32]) = match horn {
        Horn::Beep => (&[[0.0, 0.16, 420.0, 0.0], [0.23, 0.6, 420.0, 0.0]], &[1.0, 1.19]),
        Horn::Clown => (&[[0.0, 0.26, 520.0, 0.3], [0.32, 0.6, 430.0, -0.25]], &[1.0, 1.012]),
        Horn::Truck => (&[[0.0, 0.64, 178.0, 0.03]], &[1.0, 1.26, 1.5]),
        Horn::Fanfare => (
            &[
                [0.0, 0.1, 392.0, 0.0],
                [0.11, 0.21, 523.3, 0.0],
                [0.22, 0.32, 659.3, 0.0],
                [0.33, 0.64, 784.0, 0.0],
            ],
            &[1.0, 1.5],
        ),
    };
    let sample = |index: usize| {
        let time = index as f32 / RATE_HZ;
        let note = |&[start, end, hz, rise]: &[f32; 4]| {
            let since = time - start;
            let phase = TAU * hz * since * (1.0 + rise * since / (end - start) / 2.0);
            let reeds: f32 =
                chord.iter().map(|ratio| (4.0 * (phase * ratio).sin() + 1.5).tanh() - 0.25).sum();
            reeds * (80.0 * since.min(end - time)).clamp(0.0, 1.0)
        };
        notes.iter().map(note).sum()
    };
    // It ends in silence, so a slow frame does not let it begin again.
    (0..3 * LOOP_SAMPLES).map(sample).collect()
}

/// Bells struck one after another, each of which rings for `ring_s`.
fn chime(pitches_hz: &[f32], ring_s: f32) -> Vec<f32> {
    const STEP_S: f32 = 0.09;
    let bell = |hz: f32, time: f32| {
        let envelope = (time * 300.0).clamp(0.0, 1.0) * (1.0 - time / ring_s).max(0.0).powi(2);
        ((TAU * hz * time).sin() + 0.25 * (2.0 * TAU * hz * time).sin()) * envelope
    };
    let sample = |index: usize| {
        let strikes = (0u8..).map(|note| index as f32 / RATE_HZ - f32::from(note) * STEP_S);
        pitches_hz.iter().zip(strikes).map(|(&hz, time)| bell(hz, time)).sum()
    };
    (0..((ring_s + STEP_S * pitches_hz.len() as f32) * RATE_HZ) as usize).map(sample).collect()
}

/// Low-pass noise whose end meets its start: the filter goes round twice.
fn noise(samples: usize, cutoff_hz: f32) -> Vec<f32> {
    let mut random = Pcg32::seed_from_u64(cutoff_hz as u64);
    let white: Vec<f32> = (0..samples).map(|_| random.random_range(-1.0..1.0)).collect();
    let (share, mut level) = (1.0 - (-TAU * cutoff_hz / RATE_HZ).exp(), 0.0);
    let filtered = white.iter().chain(&white).map(|sample| {
        level += (sample - level) * share;
        level
    });
    filtered.collect::<Vec<_>>().split_off(samples)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn loops_are_audible_and_join_without_a_click() {
        let engines = Kind::ALL
            .map(|kind| Clip::Engine(kind, (ModelFile::of(kind).voice.idle_hz / LOOP_HZ) as u16));
        for clip in engines.into_iter().chain([Clip::Skid, Clip::Rush, Clip::Boost, Clip::Scrape]) {
            let samples = clip.samples();
            let power =
                samples.iter().map(|sample| sample * sample).sum::<f32>() / samples.len() as f32;
            assert!(power.sqrt() > 0.15, "{clip:?} is too quiet");
            let largest_step =
                samples.windows(2).map(|pair| (pair[1] - pair[0]).abs()).fold(0.0, f32::max);
            assert!(
                (samples[0] - samples[LOOP_SAMPLES - 1]).abs() <= largest_step,
                "{clip:?} clicks"
            );
        }
    }

    #[test]
    fn every_horn_is_loud_and_is_over_within_its_blast() {
        for horn in Horn::ALL {
            let samples = Clip::Horn(horn).samples();
            let (blast, after) = samples.split_at((Horn::BLAST_S as f32 * RATE_HZ) as usize);
            let power = blast.iter().map(|it| it * it).sum::<f32>() / blast.len() as f32;
            assert!(power.sqrt() > 0.3 && after.iter().all(|&it| it == 0.0), "{horn:?}: {power}");
        }
    }

    #[test]
    fn a_wav_states_its_own_lengths() {
        let wav = Clip::Crash.wav();
        let number = |at: usize| u32::from_le_bytes(wav[at..at + 4].try_into().unwrap()) as usize;
        assert_eq!((number(4), number(24), number(40)), (wav.len() - 8, 44_100, wav.len() - 44));
    }
}
