//! A view refuses what the command would, and translates all its texts.

use cardwright_core::ErrorCode::*;
use cardwright_core::record::Translate;
use cardwright_core::{Command, Error};
use serde_json::json;

use crate::run_support::*;

fn shout(text: &str) -> String {
    text.to_uppercase()
}

#[test]
fn no_action_is_usable_once_the_run_is_over() {
    let mut session = known_hand(&RUN);
    submit_all(&mut session, [Command::CONCEDE]);
    let rest = session.action("rest", None).unwrap();
    assert_eq!((rest.is_usable, rest.refusal), (false, session.check(&act("rest")).err()));
}

#[test]
fn a_pending_choice_holds_up_every_card_and_ability() {
    let mut session = known_hand(&RUN);
    submit_all(&mut session, [stance()]);
    let refusal = session.check(&act("pickpocket")).err();
    assert_eq!(refusal.as_ref().map(|error| error.code), Some(ChoicePending));
    let listed =
        [session.actor("hero").unwrap(), session.actors().remove(0)].map(|mut error| error.abilities.remove(0));
    for ability in listed.into_iter().chain(session.action("pickpocket", None)) {
        assert_eq!((ability.is_usable, &ability.refusal), (false, &refusal));
    }
    assert_eq!(session.card(1, None).unwrap().refusal, refusal);
}

#[test]
fn a_pending_choice_holds_up_offers_and_the_course() {
    let mut session = start(&variant("run", |all| all["runs"]["run"]["course"] = json!([{ "encounterId": "rat" }])));
    submit_all(&mut session, [act("loot"), act("purge")]);
    let refusals = [session.offers()[0].items[0].refusal.clone(), session.course().unwrap().options[0].refusal.clone()];
    assert_eq!(refusals.map(|refusal| refusal.map(|error| error.code)), [Some(ChoicePending); 2]);
}

#[test]
fn between_fights_an_upgrade_option_does_not_rest_on_a_passing_upgrade() {
    let mut session = start(&variant("run", |all| {
        all["card-upgrades"] = json!({ "blaze": { "requirements": { "requiredTags": ["oiled"] } },
            "oil": { "patches": [{ "type": "tags", "add": ["oiled"] }] } });
        all["actions"]["oil"] = json!({ "actionType": "RUN", "effects": [
            { "type": "UPGRADE_CARD", "cards": {}, "upgradeId": "oil", "lifetime": "Encounter" }] });
    }));
    submit_all(&mut session, [act("oil")]);
    assert_refused(&mut session, &Command::upgrade_card(1, "blaze"), InvalidTransformation);
    assert_eq!(session.upgrade_options(1).unwrap()[0].card, None);
    submit_all(&mut session, [Command::start_encounter("rat")]);
    assert_eq!(session.upgrade_options(1).unwrap()[0].refusal, None);
}

#[test]
fn an_event_translates_the_names_of_its_cards_and_actors() {
    let mut events = submit_all(&mut start(&RUN), [Command::start_encounter("rat")]);
    events.iter_mut().for_each(|event| event.localize(Translate::new(&shout)));
    let last = json!(events.last());
    assert_eq!(json!(events[0])["actors"][1]["name"], "RAT");
    assert_eq!(last["card"]["name"], shout(last["card"]["id"].as_str().unwrap()));
}

#[test]
fn a_refusal_is_translated_with_the_name_of_its_blocker() {
    let session = known_hand(&variant("run", |all| {
        for actor in ["hero", "rat"] {
            all["entities"][actor]["statuses"] = json!({ "stun": 1 });
        }
    }));
    let (mut card, mut rat) = (session.card(1, None).unwrap(), session.actor("rat").unwrap());
    let mut preview = session.preview(&strike(1));
    card.localize(Translate::new(&shout));
    rat.localize(Translate::new(&shout));
    preview.localize(Translate::new(&shout));
    for refusal in [card.refusal, rat.intent.unwrap().refusal, preview.error] {
        let Error { message, blocker, .. } = refusal.unwrap();
        assert_eq!((&*message, blocker.unwrap().source_name.as_deref()), ("STUNNED", Some("STUN")));
    }
}
