use allocation_counter::measure;
use cardwright_core::ErrorCode::*;
use cardwright_core::{Command, EventKind, Session};

use crate::run_support::*;

#[test]
fn undo_walks_a_whole_run_back_through_its_hashes_also_after_a_restore() {
    let (mut session, mut bot) = (start(&RUN), Wanderer(3));
    let mut settled = vec![session.state_hash()];
    while settled.len() < 75 {
        let command = bot.decide(&session);
        if command != Command::Cancel && session.submit(&command).is_ok() {
            assert_eq!(session.journal().last().unwrap().hash, session.state_hash());
            settled.extend(session.pending_choice().is_none().then(|| session.state_hash()));
        }
    }
    assert!(session.journal().iter().any(|entry| entry.asked));
    assert_eq!(Session::replay(&session.save_text()).unwrap(), Ok(session.journal().len() as u64));
    for mut session in [reloaded(&session), session] {
        for hash in settled.iter().rev().skip(1) {
            assert_eq!(session.undo(true).unwrap()[0].kind, EventKind::StateReset);
            assert_eq!(session.state_hash(), *hash);
        }
        assert_eq!(session.undo(true).unwrap_err().code, NothingToUndo);
    }
}

#[test]
fn limited_undo_stops_at_a_draw_or_a_roll() {
    for revealing in [Command::EndTurn, Command::Roll { minimum: 1, maximum: 2 }] {
        let mut session = known_hand(&RUN);
        let events = submit_all(&mut session, [revealing.clone()]);
        let hash = session.state_hash();
        submit_all(&mut session, [strike(1)]);
        let mut session = reloaded(&session);
        session.undo(false).unwrap();
        assert_eq!((session.undo(false).unwrap_err().code, session.state_hash()), (AlreadyRevealed, hash));
        session.undo(true).unwrap();
        assert_eq!(submit_all(&mut session, [revealing]), events, "an undo must not reroll");
    }
}

#[test]
fn undo_takes_a_command_back_with_its_answers_and_a_cancel_leaves_no_entry() {
    let mut session = known_hand(&RUN);
    let before = (session.state_hash(), session.journal());
    for answers in 0..=2 {
        submit_all(&mut session, [stance()]);
        (0..answers).for_each(|_| answer(&mut session, 1));
        assert_eq!(session.pending_choice().is_none(), answers == 2);
        session.undo(false).unwrap();
        assert_eq!((session.state_hash(), session.journal()), before);
    }
    submit_all(&mut session, [stance(), Command::Cancel]);
    assert_eq!((session.state_hash(), session.journal()), before);
}

#[test]
fn a_branch_leaves_its_parent_untouched() {
    let mut parent = known_hand(&RUN);
    submit_all(&mut parent, [Command::SetData { key: "at".into(), value: 1.into() }, stance()]);
    let (save, mut branch) = (parent.save_text(), parent.clone());
    answer(&mut branch, 0);
    submit_all(&mut branch, [Command::SetData { key: "at".into(), value: 2.into() }, Command::EndTurn]);
    (0..4).for_each(|_| drop(branch.undo(true).unwrap()));
    assert_eq!(parent.save_text(), save);
}

#[test]
fn a_journal_that_diverges_still_loads_but_refuses_undo_and_changes_nothing() {
    let save = tampered(&known_hand(&RUN).save_text(), |payload| payload["journal"][0]["hash"] = "0".into());
    let mut session = Session::restore_sharing(&save, Some(&RUN)).unwrap();
    let before = session.save_text();
    assert_eq!(session.verify_journal().unwrap_err().index, 0);
    assert_eq!((session.undo(true).unwrap_err().code, session.save_text()), (CannotReplay, before));
}

#[test]
fn a_clone_costs_no_more_after_a_long_run_and_neither_does_the_next_command() {
    let bytes_after = |commands| {
        let (mut session, roll) = (known_hand(&RUN), Command::Roll { minimum: 1, maximum: 6 });
        (0..commands).for_each(|_| session.submit_silently(&roll).unwrap());
        let mut snapshot = None;
        let cloning = measure(|| snapshot = Some(session.clone())).bytes_total;
        let playing = measure(|| session.submit_silently(&roll).unwrap()).bytes_total;
        assert_eq!(snapshot.unwrap().journal().len() + 1, session.journal().len());
        (cloning, playing)
    };
    let (short, long) = (bytes_after(8), bytes_after(5000));
    assert_eq!(long.0, short.0);
    // Each entry has a hash of 64 bytes, so this is less than a copy of 32 of them.
    assert!(long.1 < short.1 + 2048, "{short:?}, then {long:?}");
}
