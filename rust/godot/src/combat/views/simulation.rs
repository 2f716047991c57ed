//! A simulation's figures.

use godot::prelude::*;

views! {
    /// The figures of a `CombatSimulation`. Where whole runs were played, each is of runs. Intervals are at 95%, and
    /// have a `low` and a `high`, which a mean or a difference lacks below two samples.
    CombatSimulationResult {
        /// How many fights or whole runs it holds.
        count: i64,
        /// That is all that were asked for.
        is_complete: bool,
        /// How many were won.
        wins: i64,
        /// The share that were won, from 0 to 1.
        win_rate: f64,
        /// Its interval.
        win_rate_interval: VarDictionary,
        /// What the player had left of the mode's target resource; 0 if it lost or did not finish.
        mean_health: f64,
        /// Its interval.
        health_interval: VarDictionary,
        /// The `count` of those that ended with health `above` one amount and `up_to` another. The first is that of 0.
        health_histogram: Array<VarDictionary>,
        /// Turns that the player began.
        mean_turns: f64,
        /// Its interval.
        turns_interval: VarDictionary,
        /// The mean of the content's objective at the end, as `value`, `low` and `high`; empty if it has none.
        objective: VarDictionary,
        /// The player's commands.
        mean_commands: f64,
        /// Those that hit a cap or stopped at a failed command. They count as lost.
        unfinished_fights: i64,
        /// Those in which a rule failed.
        faulty_fights: i64,
        /// The first 20 of those: `index`, the session's `seed`, and the `error`.
        faults: Array<VarDictionary>,
        /// In whole runs: each encounter's `id`, `name`, `win_rate`, `deaths`, `mean_turns` and `mean_health_lost`.
        encounters: Array<VarDictionary>,
        /// In whole runs: each stop's `act` and `floor`, the `survival` up to its end, and the runs that `ended` there.
        floors: Array<VarDictionary>,
        /// With the option `cards`: each card's and relic's `kind`, `id`, `name`, rates and `remark`.
        cards: Array<VarDictionary>,
        /// With the option `versus`: the rival's figures; otherwise null.
        versus: Option<Gd<CombatSimulationResult>>,
        /// The rival's `win_rate`, `health`, `turns` and `objective` less ours, each with `value`, `low` and `high`.
        difference: VarDictionary,
    }
}
