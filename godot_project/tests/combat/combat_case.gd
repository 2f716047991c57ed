extends "res://tests/support/case.gd"
## What the combat tests share.

var duel = CombatContent.open("res://content/duel")
## Five cards, so all are in the first hand, against a rat with 10 health that bites for 3.
var kit = CombatContent.open("res://tests/combat/kit")


func start_duel(run_seed = 42):
	var session = CombatSession.start(duel, &"duel", run_seed)
	session.start_encounter(&"duel")
	return session


func start_kit():
	assert_eq(kit.get_problems(), [])
	var session = CombatSession.start(kit, &"kit", 1)
	session.start_encounter(&"cellar")
	return session


## The instance of a card in the hand.
func held(session, id):
	return session.get_zone(&"hand").cards.filter(func(card): return card.id == id)[0].instance


func play_of(session, id, targets = ["rat"]):
	return {"type": "play_card", "card": held(session, id), "targets": targets}


func of_type(events, type):
	return events.filter(func(event): return event.type == type)


## Plays the first legal command until the fight ends, and returns the events.
func finish(session):
	var events = []
	while session.is_in_encounter():
		var result = session.submit(session.legal_commands()[0])
		if not assert_true(result.ok, result.message):
			break
		events.append_array(result.events)
	return events
