//! A scenario: where vehicles start, and how they are driven.

use std::path::{Path, PathBuf};
use std::str::FromStr;

use glam::{Vec2, Vec3};
use serde::Deserialize;
use shunt_net::MAX_PLAYERS;
use shunt_net::emulator::Conditions;
use shunt_sim::{
    Controls, Kind, Layout, Map, MapId, Motion, MotionExt, PropGroup, PropHome, PropKind, Style,
    Task,
};
use toml::{Spanned, Value};

use super::controls::ControlLog;
use super::file::{self, InputError, MAX_SECONDS, MAX_TOML_BYTES, Problem, check_time, within};
use super::import::Import;
use super::link::LinkModel;
use super::vehicle;

const FORMAT: u32 = 1;
const MAX_PROPS: usize = 256;

#[derive(Clone, Debug)]
pub struct Scenario {
    pub seconds: f64,
    pub map: MapId,
    pub entrants: Vec<Entrant>,
    /// Its own, beside the map's.
    pub props: Vec<PropHome>,
}

#[derive(Clone, Debug)]
pub struct Entrant {
    pub kind: Kind,
    pub start: Start,
    pub driving: Driving,
    /// Its own, in place of the one that the others share.
    pub link: Option<LinkModel>,
}

/// What is left out is as the map's own start has it.
#[derive(Clone, Copy, Debug, Default)]
pub struct Start {
    pub at: Option<Vec2>,
    pub towards: Option<Vec2>,
    pub speed: f32,
    /// Above the resting height.
    pub height: f32,
    /// Upward speed.
    pub climb: f32,
}

#[derive(Clone, Debug)]
pub enum Driving {
    /// In order of time. Each holds until the next.
    Inputs(Vec<(f64, Controls)>),
    Bot(Task, Style),
}

impl Entrant {
    pub(crate) fn starting_motion(&self, slot: usize, map: &Map) -> Motion {
        let Start { at, towards, speed, height, climb } = self.start;
        let layout = if matches!(self.driving, Driving::Bot(Task::Derby, _)) {
            Layout::Derby
        } else {
            Layout::Race
        };
        let mut motion = map.start(self.kind, layout, slot as u8);
        if at.is_some() || towards.is_some() {
            let facing = if at.is_some() { Vec3::X } else { motion.forward() };
            let at = at.unwrap_or(Vec2::new(motion.position.x, motion.position.z));
            motion = map.resting(
                self.kind,
                at.x,
                at.y,
                towards.map_or(facing, |t| Vec3::new(t.x, 0.0, t.y).normalize()),
            );
        }
        motion.position.y += height;
        Motion { velocity: motion.forward() * speed + Vec3::Y * climb, ..motion }
    }
}

impl Scenario {
    /// Its own, and then the map's.
    pub(crate) fn all_props(&self) -> Vec<PropHome> {
        [&self.props[..], &self.map.load().props].concat()
    }

    pub(crate) fn kinds(&self) -> Vec<Kind> {
        self.entrants.iter().map(|entrant| entrant.kind).collect()
    }

    pub(crate) fn has_bots(&self) -> bool {
        self.entrants.iter().any(|entrant| matches!(entrant.driving, Driving::Bot(..)))
    }

    pub fn load(path: &Path, import: &mut Import) -> Result<Self, InputError> {
        import.files.push(path.into());
        let folder = path.parent().unwrap_or(path);
        let read = |text: String| Reader { text: &text, folder, import }.scenario();
        file::read(path, MAX_TOML_BYTES).and_then(read).map_err(|it| InputError(path.into(), it))
    }

    pub fn parse(text: &str) -> Result<Self, Problem> {
        Reader { text, folder: Path::new(""), import: &mut Import::default() }.scenario()
    }
}

#[derive(Deserialize)]
struct Version {
    format: Option<Spanned<u32>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct File {
    #[serde(rename = "format")]
    _format: Option<u32>,
    seconds: Spanned<f64>,
    map: Option<Word<MapId>>,
    #[serde(default)]
    vehicle: Vec<Spanned<FileVehicle>>,
    #[serde(default)]
    prop: Vec<FileProp>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct FileProp {
    kind: Word<PropKind>,
    at: Spanned<Pair<1000>>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct FileVehicle {
    kind: Option<Word<Kind>>,
    at: Option<Pair<1000>>,
    towards: Option<Spanned<Pair<1_000_000>>>,
    speed: Within<-100, 100>,
    height: Within<-50, 200>,
    climb: Within<-50, 50>,
    driver: Option<Spanned<Task>>,
    style: Option<Spanned<Style>>,
    controls: Option<Spanned<String>>,
    inputs: Option<Vec<FileInput>>,
    link: Option<Spanned<String>>,
    file: Option<Spanned<String>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct FileInput {
    t: Spanned<f64>,
    throttle: Option<Within<0, 1>>,
    brake: Option<Within<0, 1>>,
    steer: Option<Within<-1, 1>>,
    lift: Option<Within<-1, 1>>,
    handbrake: Option<Switch>,
    boost: Option<Switch>,
}

#[derive(Clone, Copy, Default, Deserialize)]
#[serde(try_from = "f64")]
struct Within<const LEAST: i32, const MOST: i32>(f32);

impl<const LEAST: i32, const MOST: i32> TryFrom<f64> for Within<LEAST, MOST> {
    type Error = String;

    fn try_from(value: f64) -> Result<Self, String> {
        Ok(Self(within(value, LEAST.into()..=MOST.into())? as f32))
    }
}

/// `[x, z]`.
#[derive(Deserialize)]
#[serde(try_from = "Vec<f64>")]
struct Pair<const MOST: i32>(Vec2);

impl<const MOST: i32> TryFrom<Vec<f64>> for Pair<MOST> {
    type Error = String;

    fn try_from(parts: Vec<f64>) -> Result<Self, String> {
        let [x, z] = parts[..] else { return Err("it must be [x, z]".into()) };
        let [x, z] = [x, z].map(|part| within(part, (-MOST).into()..=MOST.into()));
        Ok(Self(Vec2::new(x? as f32, z? as f32)))
    }
}

#[derive(Deserialize)]
#[serde(try_from = "String", bound = "T: FromStr<Err = String>")]
struct Word<T>(T);

impl<T: FromStr<Err = String>> TryFrom<String> for Word<T> {
    type Error = String;

    fn try_from(word: String) -> Result<Self, String> {
        word.parse().map(Self)
    }
}

#[derive(Deserialize)]
#[serde(try_from = "Value")]
struct Switch(bool);

impl TryFrom<Value> for Switch {
    type Error = &'static str;

    fn try_from(value: Value) -> Result<Self, Self::Error> {
        let digit = value.as_integer().filter(|digit| (0..=1).contains(digit));
        value.as_bool().or(digit.map(|it| it == 1)).map(Self).ok_or("it must be true or false")
    }
}

/// Checks what one value cannot tell, with the text so that it can name the line.
struct Reader<'a> {
    /// In the case that it was written in.
    text: &'a str,
    /// Where the files that it names are looked for.
    folder: &'a Path,
    import: &'a mut Import,
}

impl Reader<'_> {
    fn scenario(&mut self) -> Result<Scenario, Problem> {
        let text = self.text.to_ascii_lowercase();
        // First and alone, since a newer format's other keys may be unknown.
        let Version { format } = file::from_toml(&text)?;
        if let Some(format) = format.filter(|format| *format.get_ref() != FORMAT) {
            let cause = format!("this version reads `format = {FORMAT}`, and nothing newer");
            return Err(self.fault(&format, cause));
        }
        let File { seconds, map, vehicle, prop, .. } = file::from_toml(&text)?;
        if vehicle.is_empty() {
            return Err(Problem::on_line(1, "there is no [[vehicle]]"));
        } else if let Some(extra) = vehicle.get(usize::from(MAX_PLAYERS)) {
            return Err(
                self.fault(extra, format!("a scenario holds at most {MAX_PLAYERS} vehicles"))
            );
        }
        let map = map.map_or(MapId::Flat, |map| map.0);
        let entrant = |vehicle: Spanned<_>| self.entrant(vehicle.into_inner());
        Ok(Scenario {
            entrants: vehicle.into_iter().map(entrant).collect::<Result<_, _>>()?,
            seconds: self.time("seconds", &seconds, 0.1)?,
            props: self.props(&prop, &map.load())?,
            map,
        })
    }

    fn entrant(&mut self, vehicle: FileVehicle) -> Result<Entrant, Problem> {
        let driving = self.driving(&vehicle)?;
        let FileVehicle { kind, at, towards, speed, height, climb, link, file, .. } = vehicle;
        if let Some(towards) = towards.as_ref().filter(|it| it.get_ref().0.length() < 1e-6) {
            return Err(self.fault(towards, "`towards` must point somewhere"));
        }
        let (at, towards) = (at.map(|it| it.0), towards.map(|it| it.into_inner().0));
        let start = Start { at, towards, speed: speed.0, height: height.0, climb: climb.0 };
        let mut kind = kind.map_or(Kind::Car, |kind| kind.0);
        if let Some(name) = file {
            kind = self.named(&name, |path, _| vehicle::changed(path, kind))?;
        }
        let link = link.map(|name| match Conditions::preset(name.get_ref().trim()) {
            Some(preset) => Ok(preset.into()),
            None => self.named(&name, LinkModel::named),
        });
        Ok(Entrant { kind, start, driving, link: link.transpose()? })
    }

    fn props(&self, props: &[FileProp], map: &Map) -> Result<Vec<PropHome>, Problem> {
        if let Some(extra) = props.get(MAX_PROPS) {
            return Err(
                self.fault(&extra.at, format!("a scenario holds at most {MAX_PROPS} props"))
            );
        }
        let groups = props.iter().map(|prop| PropGroup::one(prop.kind.0, prop.at.get_ref().0));
        let homes = map.lay_out(&Vec::from_iter(groups));
        match homes.iter().position(|home| map.has_lost_prop(home.kind, home.motion.position)) {
            Some(lost) => Err(self.fault(&props[lost].at, "`at` is under water or off the map")),
            None => Ok(homes),
        }
    }

    fn driving(&mut self, vehicle: &FileVehicle) -> Result<Driving, Problem> {
        const ONLY_ONE: &str = "give only one of `driver`, `inputs` and `controls`";
        match (&vehicle.driver, &vehicle.style, &vehicle.controls, &vehicle.inputs) {
            (None, Some(style), ..) => Err(self.fault(style, "`style` needs a `driver`")),
            (None, _, None, inputs) => self.inputs(inputs.as_deref().unwrap_or_default()),
            (None, _, Some(name), None) => {
                Ok(Driving::Inputs(self.named(name, |path, _| ControlLog::load(path))?.0))
            }
            (Some(task), style, None, None) => {
                let style = style.as_ref().map(|style| *style.get_ref());
                Ok(Driving::Bot(*task.get_ref(), style.unwrap_or_default()))
            }
            (Some(driver), ..) => Err(self.fault(driver, ONLY_ONE)),
            (_, _, Some(controls), _) => Err(self.fault(controls, ONLY_ONE)),
        }
    }

    fn inputs(&self, inputs: &[FileInput]) -> Result<Driving, Problem> {
        let mut checked: Vec<(f64, Controls)> = Vec::new();
        for input in inputs {
            let t = self.time("t", &input.t, 0.0)?;
            check_time(t, checked.last().map(|it| it.0)).map_err(|it| self.fault(&input.t, it))?;
            let controls = Controls {
                throttle: input.throttle.unwrap_or_default().0,
                brake: input.brake.unwrap_or_default().0,
                steer: input.steer.unwrap_or_default().0,
                steer_button: None,
                lift: input.lift.unwrap_or_default().0,
                handbrake: matches!(input.handbrake, Some(Switch(true))),
                boost: matches!(input.boost, Some(Switch(true))),
                ..Controls::RELEASED
            };
            checked.push((t, controls));
        }
        Ok(Driving::Inputs(checked))
    }

    fn time(&self, key: &str, seconds: &Spanned<f64>, least: f64) -> Result<f64, Problem> {
        let fault = |cause| self.fault(seconds, format!("`{key}`: {cause}"));
        within(*seconds.get_ref(), least..=MAX_SECONDS).map_err(fault)
    }

    /// Loads a file that the scenario names.
    fn named<T>(
        &mut self,
        name: &Spanned<String>,
        load: impl FnOnce(&Path, &mut Import) -> Result<T, InputError>,
    ) -> Result<T, Problem> {
        // A file's name is the one value whose case matters, so it is read again as written.
        let as_written = toml::de::ValueDeserializer::parse(&self.text[name.span()])
            .and_then(PathBuf::deserialize)
            .map_err(|error| self.fault(name, error.message()))?;
        let path = self.folder.join(as_written);
        self.import.files.push(path.clone());
        load(&path, self.import).map_err(|error| self.fault(name, error))
    }

    fn fault<T>(&self, value: &Spanned<T>, cause: impl ToString) -> Problem {
        Problem::at_byte(self.text, value.span().start, cause)
    }
}

#[cfg(test)]
mod tests;
