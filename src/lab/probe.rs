//! Temporary tuning aid.
use super::score::*;
use super::suite::*;
use super::*;
use crate::replication::{Method, Mode};
use crate::sim::*;
use std::path::Path;
fn sp(s: Option<Spread>, k: f32) -> String {
    s.map_or("-".into(), |s| {
        format!("{:5.1}/{:5.1}/{:5.1}/{:5.1}", s.p50 * k, s.p90 * k, s.p95 * k, s.max * k)
    })
}
fn line(name: &str, c: &CrashScore) {
    println!(
        "{name:16} mean {:4.1} v% {} hits {:3} one {:2} twice {:2} gapms {:4.1} worst {} final% {} settled95 {:.2} pt {} en {} thr {}",
        c.velocity_error.map_or(0., |s| s.mean * 100.),
        sp(c.velocity_error, 100.),
        c.hits,
        c.one_sided,
        c.felt_twice,
        c.contact_gap_s.map_or(0., |s| s.p90 * 1000.),
        sp(c.worst_velocity_gap_m_per_s, 1.),
        sp(c.final_velocity_error, 100.),
        c.settled_m.map_or(0., |s| s.p95),
        c.passed_through,
        c.gained_energy,
        c.thrown
    );
}
pub(crate) fn run(a: &[String]) -> String {
    let link = |n: &str| LinkModel::named(Path::new(n)).unwrap();
    let seed: u64 = std::env::var("SEED").map_or(1, |s| s.parse().unwrap());
    match a[0].as_str() {
        "crash" => {
            let n: usize = a[3].parse().unwrap();
            let fams: Vec<Family> = Family::all()
                .filter(|f| {
                    a.get(4).is_none_or(|w| {
                        w.split(',').any(|w| {
                            f.name().starts_with(w) || (w == "two" && Family::TWO_CAR.contains(f))
                        })
                    })
                })
                .collect();
            let cases: Vec<Vec<_>> = fams
                .iter()
                .map(|f| {
                    (0..n)
                        .map(|i| {
                            let s = f.case(i, seed);
                            let t = single::run(&s, 0, 0.0);
                            (s, t)
                        })
                        .collect()
                })
                .collect();
            for l in a[2].split(',') {
                let mut two = Vec::new();
                for (f, cases) in fams.iter().zip(&cases) {
                    let t: Vec<_> = cases
                        .iter()
                        .enumerate()
                        .map(|(i, (s, truth))| {
                            let sd = seed * 1000 + i as u64 + *f as u64 * 50;
                            let o = if a[1] == "floor" {
                                {
                                    use crate::replication::knob;
                                    let mut s = s.clone();
                                    for (n, e) in s.entrants.iter_mut().enumerate() {
                                        let st = &mut e.start;
                                        st.at = Some(
                                            st.at.unwrap()
                                                + st.towards.unwrap()
                                                    * st.speed
                                                    * knob("F_DT", 0.0) as f32,
                                        );
                                        if n == 0 {
                                            st.height += knob("F_H", 0.0) as f32;
                                            let d = st.towards.unwrap();
                                            let a = knob("F_A", 0.0) as f32;
                                            st.towards = Some(glam::Vec2::from_angle(a).rotate(d));
                                            st.at = Some(st.at.unwrap() - d.perp() * a * st.speed);
                                        }
                                    }
                                    single::run(&s, sd, knob("F_N", 0.01) as f32)
                                }
                            } else {
                                Trial::new(Subject::Scenario(s), link(l), a[1].parse().unwrap(), sd)
                                    .run()
                                    .unwrap()
                            };
                            let t = CrashTally::of(&o, truth);
                            if std::env::var("EACH").is_ok() {
                                line(&format!("  {} {i}", f.name()), &t.score());
                            }
                            if std::env::var("CASE").is_ok_and(|c| c == i.to_string()) {
                                let mut rows: Vec<_> = o
                                    .felt
                                    .iter()
                                    .map(|f| (f, "net"))
                                    .chain(truth.felt.iter().map(|f| (f, "TRUE")))
                                    .filter(|f| f.0.velocity_change.length() > 0.15)
                                    .collect();
                                rows.sort_by(|a, b| a.0.t.total_cmp(&b.0.t));
                                for (f, w) in rows.iter().take(40) {
                                    println!(
                                        "{w:4} {:.3} p{} {:.2} at {:.2}",
                                        f.t, f.player, f.velocity_change, f.point
                                    );
                                }
                                for k in 8..30 {
                                    let t = k as f64 * 0.1;
                                    print!("{t:.1}");
                                    for p in 0..2 {
                                        print!(
                                            " | v {:.1} true {:.1} w {:.1}/{:.1} dp {:.2}",
                                            o.master(p).at(t).velocity,
                                            truth.master(p).at(t).velocity,
                                            o.master(p).at(t).spin.y,
                                            truth.master(p).at(t).spin.y,
                                            o.master(p)
                                                .at(t)
                                                .position
                                                .distance(truth.master(p).at(t).position)
                                        );
                                        if let Some(r) =
                                            o.replicas().find(|r| r.vehicle == p && r.t >= t)
                                        {
                                            print!(
                                                " re {:.2}",
                                                r.motion
                                                    .position
                                                    .distance(o.master(p).at(r.t).position)
                                            );
                                        }
                                    }
                                    println!();
                                }
                            }
                            t
                        })
                        .collect();
                    let t = CrashTally::merge(&t);
                    if std::env::var("V").is_ok() || !Family::TWO_CAR.contains(f) {
                        line(f.name(), &t.score());
                    }
                    if Family::TWO_CAR.contains(f) {
                        two.push(t);
                    }
                }
                if !two.is_empty() {
                    line(&format!("TWO {l}"), &CrashTally::merge(&two).score());
                }
            }
        }
        "replay" => {
            let drives: Vec<Drive> = std::env::var("DRIVES")
                .unwrap()
                .split_whitespace()
                .map(|d| Drive::load(Path::new(d)).unwrap())
                .collect();
            for l in &a[2..] {
                let mut m = [0f32; 5];
                let mut worst = 0f32;
                for d in &drives {
                    let o = Trial::new(Subject::Drive(d), link(l), a[1].parse().unwrap(), seed)
                        .run()
                        .unwrap();
                    let (f, y) = (
                        replay_fidelity(d, &o).unwrap(),
                        textbook_fidelity(d, &link(l), seed).unwrap(),
                    );
                    worst = worst.max(f.error_p95_cm / (y.error_p95_cm * 1.25 + 3.));
                    for (k, v) in [
                        f.error_p95_cm,
                        y.error_p95_cm,
                        f.pop_p99_cm,
                        y.pop_p99_cm,
                        f.packets_per_s,
                    ]
                    .iter()
                    .enumerate()
                    {
                        m[k] += v / drives.len() as f32;
                    }
                }
                print!(
                    "{:.4} e {:.1}/{:.1} p {:.2}/{:.2} n {:.1} w{:.2} | ",
                    Path::new(l).file_stem().unwrap().to_str().unwrap(),
                    m[0],
                    m[1] * 1.1 + 2.,
                    m[2],
                    m[3] * 1.25 + 0.5,
                    m[4],
                    worst
                );
            }
            println!();
        }
        _ => {
            let kind: Kind = a.get(4).map_or(Kind::Car, |k| k.parse().unwrap());
            let s = bots(
                if a[0] == "race" { Task::Race } else { Task::Derby },
                kind,
                a[3].parse().unwrap(),
                60.0,
            );
            for m in a[1].split(',') {
                let m: Method = m.parse().unwrap();
                let o = Trial::new(Subject::Scenario(&s), link(&a[2]), m, seed).run().unwrap();
                let (t, tr) = (Tracking::of(&o), Traffic::between_all(&o));
                let n = t.near.unwrap();
                println!(
                    "{m:8} {kind} {:.1}p/s {:.0}B/s near {:.3}m {:.1}deg far {:.2} pop {:.1} vis {:.1} | {}",
                    tr.packets_per_s,
                    tr.bytes_per_s,
                    n.distance_m.p95,
                    n.angle_deg.p95,
                    t.far_from_path_m.map_or(0., |s| s.p95),
                    t.pop_m.unwrap().p99 * 100.,
                    t.visible_pops_per_minute,
                    [Mode::Interpolate, Mode::Extrapolate, Mode::Blend, Mode::Ghost]
                        .map(|m| t.in_mode(m).map_or("-".into(), |e| format!(
                            "{m} {} {:.2}",
                            e.distance_m.count, e.distance_m.p95
                        )))
                        .join(", ")
                );
            }
        }
    }
    String::new()
}

#[test]
#[ignore]
fn probe() {
    run(&std::env::var("PROBE").unwrap().split_whitespace().map(String::from).collect::<Vec<_>>());
}
