@tool
extends RefCounted
## Puts a card's worth into words. The extension has worked out every number.

## The measures of [method CombatSimulation.get_worth_table], with their titles.
const TITLES: Dictionary[StringName, String] = {
	&"objective": "Objective", &"health": "Health left", &"win_rate": "Win rate"
}


## The measures that a result has, with what the player is after first.
static func measures(result: CombatSimulationResult) -> Array[StringName]:
	var all: Array[StringName] = TITLES.keys()
	return all if result.objective else all.slice(1)


## With its sign. A change of the win rate is in points of a hundred.
static func change(value: float, measure: StringName) -> String:
	var text: String = "%+.1f" % (value * 100 if measure == &"win_rate" else value)
	return "0.0" if text in ["+0.0", "-0.0"] else text.replace("-", "−")


## The same, with its unit.
static func amount(value: float, measure: StringName) -> String:
	return change(value, measure) + ("%" if measure == &"win_rate" else "")


static func interval(low: float, high: float, measure: StringName) -> String:
	return "too few to tell" if is_nan(low) else "%s to %s" % [change(low, measure), change(high, measure)]


## A change is coloured only if its interval leaves out zero.
static func tone(low: float, high: float) -> StringName:
	return &"success" if low > 0 else &"error" if high < 0 else &"dim"


## What the deck does by itself, and a warning if that leaves a card no room to show.
static func baseline(result: CombatSimulationResult) -> String:
	var text: String = "As it is, the deck wins %.1f%%" % (result.win_rate * 100)
	if result.objective:
		return text + " and reaches %.1f." % result.objective.value
	text += " with %.1f health left." % result.mean_health
	return text + (" Choose an easier fight or a stronger bot to see more." if result.win_rate < 0.02 else "")
