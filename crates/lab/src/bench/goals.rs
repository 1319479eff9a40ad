//! The figures that a player or an adopter feels, and the limit that each should be within.

use super::figure::{Figure, find};
use shunt_measure::page::Table;

struct Goal {
    title: &'static str,
    /// Each limit is added to this multiple of another method's figure.
    baseline: Option<(&'static str, f32)>,
    /// For the figures of `shunt` whose names match.
    limits: &'static [(&'static str, f32)],
}

const fn goal(title: &'static str, limits: &'static [(&'static str, f32)]) -> Goal {
    Goal { title, baseline: None, limits }
}

const GOALS: &[Goal] = &[
    goal(
        "A car alongside is where it is drawn",
        &[
            ("* controls, lan: error p95", 2.0),
            ("* controls, wifi: error p95", 2.0),
            ("* controls, typical: error p95", 4.0),
            ("* controls, rough: error p95", 13.0),
        ],
    ),
    goal(
        "It is seldom far out",
        &[
            ("* controls, lan: error p99", 4.0),
            ("* controls, wifi: error p99", 16.0),
            ("* controls, typical: error p99", 8.0),
            ("* controls, rough: error p99", 30.0),
        ],
    ),
    goal(
        "It sends few packets",
        &[("* controls, rough: packets", 9.0), ("* controls, *: packets", 5.0)],
    ),
    goal(
        "It sends few bytes",
        &[("* controls, rough: traffic", 300.0), ("* controls, *: traffic", 160.0)],
    ),
    goal(
        "A race sends few bytes",
        &[
            ("4-car race, typical: traffic", 150.0),
            ("8-car race, typical: traffic", 150.0),
            ("16-car race, typical: traffic", 150.0),
        ],
    ),
    goal("A parked car is nearly silent", &[("parked cars, typical: packets", 2.0)]),
    goal(
        "Rivals are where they are drawn",
        &[("* race, typical: error within 60 m", 50.0), ("* race, wifi: error within 60 m", 30.0)],
    ),
    goal(
        "Rivals move smoothly",
        &[("8-car race, typical: visible pops", 1.0), ("8-car derby, typical: visible pops", 4.0)],
    ),
    goal(
        "A crash ends as with no network",
        &[
            ("two-car crashes, rough: velocity error p90", 25.0),
            ("two-car crashes, *: velocity error p90", 15.0),
            ("hard side hits, typical: velocity error p90", 15.0),
        ],
    ),
    goal("Both players feel a hit, once", &[("two-car crashes, *: one-sided or felt twice", 1.0)]),
    goal(
        "Both screens show one crash",
        &[
            ("two-car crashes, typical: screens apart p90", 30.0),
            ("hard side hits, typical: screens apart p90", 30.0),
        ],
    ),
    goal(
        "Nothing passes through or is launched",
        &[
            ("*: passed through or gained energy", 0.0),
            ("pile-ups, *: thrown", 0.0),
            ("long pushes, *: thrown", 0.0),
        ],
    ),
    Goal {
        baseline: Some(("hybrid", 1.0)),
        ..goal("Pile-ups are no worse than hybrid's", &[("pile-ups, *: mean velocity error", 0.0)])
    },
    Goal {
        baseline: Some(("hybrid", 1.0)),
        ..goal("Pushes are no worse than hybrid's", &[("long pushes, *: mean velocity error", 0.0)])
    },
    goal(
        "Hard side hits overturn cars, and slow ones do not",
        &[
            ("hard side hits, typical: left upright", 70.0),
            ("hard side hits, typical: overturned", 90.0),
            ("slow side hits, typical: overturned", 0.0),
        ],
    ),
    goal("A rollover ends as with no network", &[("hard side hits, typical: other ending", 15.0)]),
    goal("No known fault shows", &[("*: cases that go wrong", 0.0)]),
    Goal {
        baseline: Some(("textbook", 1.1)),
        ..goal("With no model, it is as accurate as the textbook", &[("*: replay error p95", 2.0)])
    },
    goal(
        "With no model, it sends half as many packets",
        &[("* drives, *: packets", 10.0), ("* drives, *: packets under heavy loss", 20.0)],
    ),
    goal("A contested ball is in one place", &[("contested ball, typical: screens apart", 50.0)]),
    goal("Scattered props send few bytes", &[("20 props, typical: busiest second", 2000.0)]),
    goal(
        "A client in a crowd sends and receives little",
        &[
            ("crowd of 100, *: packets sent", 8.0),
            ("crowd of 100, *: bytes sent", 300.0),
            ("crowd of 100, *: packets received", 30.0),
            ("crowd of 100, *: bytes received", 2500.0),
            ("crowd of 100, *: packets received alone", 3.0),
        ],
    ),
    Goal {
        baseline: Some(("direct", 1.5)),
        ..goal(
            "A hub is nearly as good as a direct link",
            &[
                ("side by side through a hub, *", 0.0),
                ("crashes through a hub: *velocity error*", 0.0),
            ],
        )
    },
    Goal {
        baseline: Some(("direct", 1.0)),
        ..goal(
            "One of 20 cars crashes as a player's own",
            &[("crashes with one of *velocity error*", 0.0)],
        )
    },
    goal(
        "A phone's bots share its packets",
        &[
            ("a host with 7 bots, *packets sent", 8.0),
            ("a host with 7 bots, *packets received", 15.0),
        ],
    ),
    goal(
        "A race has 12 hard hits a minute, and still ends fairly",
        &[
            ("* with pickups: time between hard hits", 5.0),
            ("* with pickups: bots that do not finish", 0.0),
            ("* with pickups: easy bots in the first four", 0.5),
        ],
    ),
    goal(
        "Pickups cost little",
        &[("* with pickups: traffic", 200.0), ("CPU, * with pickups: against a clean race", 1.15)],
    ),
    goal(
        "A hub takes little processor time",
        &[("CPU, hub: a tick for 100", 1000.0), ("CPU, hub: 1000 against 100", 15.0)],
    ),
    goal("The network adds little processor time", &[("CPU, 8-car *: against bare rapier", 1.5)]),
    goal("Processor time grows in step with cars", &[("CPU, 16-car *: against 8 cars", 2.0)]),
];

impl Goal {
    /// Each figure under this goal, with its limit. The first pattern that matches sets it.
    fn limits<'a>(&self, figures: &'a [Figure]) -> Vec<(&'a Figure, f32)> {
        let limit = |figure: &'a Figure| {
            let &(_, amount) = self.limits.iter().find(|(pattern, _)| figure.matches(pattern))?;
            let Some((method, times)) = self.baseline else { return Some((figure, amount)) };
            Some((figure, times * find(figures, &figure.name, method)?.mean()? + amount))
        };
        figures.iter().filter(|it| it.method == "shunt").filter_map(limit).collect()
    }
}

/// A row for each figure that misses its limit, or else for the goal's closest. And their tally.
pub(super) fn judge(figures: &[Figure]) -> (Table, String) {
    let mut table = Table::new(["Goal", "Figure", "Measured", "Limit", "Result"]);
    let (mut met, mut missed) = (0, 0);
    for goal in GOALS {
        let mut rows = goal.limits(figures);
        let mean = |figure: &Figure| figure.mean().unwrap_or(f32::INFINITY);
        let nearness = |&(figure, limit): &(&Figure, f32)| mean(figure) / limit.max(1e-9);
        let closest = rows.iter().copied().max_by(|a, b| nearness(a).total_cmp(&nearness(b)));
        let Some(closest) = closest else { continue };
        rows.retain(|&(figure, limit)| mean(figure) > limit);
        if rows.is_empty() {
            rows.push(closest);
            met += 1;
        } else {
            missed += 1;
        }
        for (index, (figure, limit)) in rows.into_iter().enumerate() {
            let result = match figure.values.iter().filter(|&&value| value > limit).count() {
                _ if mean(figure) > limit => "MISSED".into(),
                0 => "met".into(),
                over => format!("met, but not by {over} of {} seeds", figure.values.len()),
            };
            let title = if index == 0 { goal.title } else { "" };
            let limit = figure.with_unit(Some(limit));
            table.row([title.into(), figure.name.clone(), figure.to_string(), limit, result]);
        }
    }
    let unmeasured = match GOALS.len() - met - missed {
        0 => String::new(),
        count => format!(" The other {count} were not measured."),
    };
    (table, format!("Of {} goals, {met} are met and {missed} missed.{unmeasured}", GOALS.len()))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Record;

    fn recorded() -> Vec<Figure> {
        let path = concat!(env!("CARGO_MANIFEST_DIR"), "/../../docs/targets.json");
        Record::load(path.as_ref()).unwrap().figures
    }

    #[test]
    fn there_are_at_most_30_goals_and_each_limit_has_a_recorded_figure() {
        assert!(GOALS.len() <= 30);
        let figures = recorded();
        for goal in GOALS {
            for (pattern, _) in goal.limits {
                assert!(goal.limits(&figures).iter().any(|it| it.0.matches(pattern)), "{pattern}");
            }
        }
    }

    #[test]
    fn a_goal_is_judged_by_the_mean_and_names_the_seeds_that_miss_it() {
        let mut parked = recorded();
        parked.retain(|it| it.name == "parked cars, typical: packets");
        let mut verdict = |values: &[f32]| {
            parked[0].values = values.into();
            judge(&parked).0.to_string()
        };
        assert!(verdict(&[1.0, 2.5]).contains("met, but not by 1 of 2 seeds"));
        assert!(verdict(&[1.9, 2.5]).contains("MISSED") && verdict(&[]).contains("MISSED"));
    }
}
