//! The time of one `Session::suggest`, over that of submitting a command in the same situation.
//!
//! Each call starts with no plan, so the search bot plans the whole rest of its turn. Only real decisions count: those
//! with more than one legal command.

use std::hint::black_box;
use std::time::Instant;

use cardwright_core::package::DiskFiles;
use cardwright_core::sim::{Bot, Settings};
use cardwright_core::{Command, Content, Session};

/// An unoptimised build only shows that this works.
const SITUATIONS: usize = if cfg!(debug_assertions) { 10 } else { 500 };
/// At 60 Hz, in microseconds.
const FRAME: f64 = 1e6 / 60.0;

/// The decisions that the greedy bot meets, each with the command that it gave: those in fights, or those between.
fn situations(package: &str, run: &str, encounter: Option<&str>, is_fighting: bool) -> Vec<(Session, Command)> {
    let content = Content::open(&DiskFiles, &format!("{}/../../{package}", env!("CARGO_MANIFEST_DIR")));
    let mut met = Vec::new();
    for seed in 0.. {
        let mut session = Session::start(&content, run, seed).unwrap();
        encounter.into_iter().for_each(|id| session.submit_silently(&Command::start_encounter(id)).unwrap());
        while !session.run_view().is_over
            && (encounter.is_none() || session.is_in_encounter())
            && let Some(command) = session.suggest(Bot::Greedy, 1, seed).unwrap()
        {
            if session.is_in_encounter() == is_fighting && session.legal_commands().len() > 1 {
                met.push((session.clone(), command.clone()));
            }
            if met.len() == SITUATIONS {
                return met;
            }
            session.submit_silently(&command).unwrap();
        }
    }
    met
}

/// The least of three tries, since each does the same work.
fn microseconds<T>(session: &Session, work: impl Fn(&mut Session) -> T) -> f64 {
    let once = |mut session: Session| {
        let start = Instant::now();
        black_box(work(&mut session));
        start.elapsed().as_secs_f64() * 1e6
    };
    (0..3).map(|_| once(session.clone())).fold(f64::MAX, f64::min)
}

fn measure(title: &str, situations: &[(Session, Command)]) {
    let effort = Settings::default().effort;
    let mut times: [Vec<f64>; 3] = Default::default();
    for (session, command) in situations {
        times[0].push(microseconds(session, |copy| copy.submit(command).unwrap()));
        for (bot, times) in [Bot::Greedy, Bot::Search].into_iter().zip(&mut times[1..]) {
            times.push(microseconds(session, |copy| copy.suggest(bot, effort, 1).unwrap()));
        }
    }
    times.iter_mut().for_each(|times| times.sort_by(f64::total_cmp));
    let [submit, greedy, search] = times.map(|times| [50, 99].map(|percent| times[times.len() * percent / 100]));
    println!("{title}: {} decisions; submitting takes {:.1} µs at the median", situations.len(), submit[0]);
    for (name, [median, slow]) in [("greedy".to_owned(), greedy), (format!("search, effort {effort}"), search)] {
        println!(
            "  {name:<18} median {median:.0} µs, {:.0}x; 99th percentile {slow:.0} µs, {:.0}x, {:.2} frames at 60 Hz",
            median / submit[0],
            slow / submit[0],
            slow / FRAME,
        );
    }
}

fn main() {
    measure("The duel", &situations("content/duel", "duel", Some("duel"), true));
    measure("Three enemies", &situations("benchmarks/fights", "warden", Some("three"), true));
    measure("The demo's fights", &situations("content/demo", "crossing", None, true));
    measure("The demo, between fights", &situations("content/demo", "crossing", None, false));
}
