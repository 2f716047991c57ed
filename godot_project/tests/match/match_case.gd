extends "res://tests/kit/kit_case.gd"
## What the tests of matches share.

const LOOPBACK = "127.0.0.1"
const MATCH = "res://content/match"
## Slots, two rows, a mulligan and face-down cards.
const LANES = "res://tests/match/lanes"
const PATIENCE_MILLISECONDS = 60000

var content = CombatContent.open(MATCH)


func until(condition):
	var deadline = Time.get_ticks_msec() + PATIENCE_MILLISECONDS
	while not condition.call() and Time.get_ticks_msec() < deadline:
		await get_tree().process_frame
	return assert_true(condition.call(), "it never came to pass")


## The code of the usual deck, with one card changed.
func code_with(card, replacement):
	var deck = DeckLoadout.create(MATCH, &"match")
	deck.selection = deck.selection.replace(card, replacement)
	return deck.get_code()
