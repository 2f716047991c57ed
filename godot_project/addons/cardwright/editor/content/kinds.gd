@tool
extends RefCounted
## What the content editor calls the kinds, and what a new definition can start from. A kind needs no entry here.

const Common: GDScript = preload("../form/common.gd")

## Those that most games edit, in the order in which they are offered.
const COMMON: PackedStringArray = [
	"cards",
	"status-effects",
	"entities",
	"actions",
	"relics",
	"encounters",
	"runs",
	"reward-pools",
	"maps",
	"rooms",
	"encounter-tables",
	"stories"
]
## For each kind, the starters that a package on `standard` can use. `{id}` and `{name}` stand for the new ones.
## The first definition of each is the one asked for; any other is a kind, an id and a definition that go with it.
const STARTERS: Dictionary[String, Dictionary] = {
	"cards":
	{
		"An attack": [{"cost": 1, "tags": ["attack"], "effects": [{"damage": 6}]}],
		"A skill that blocks": [{"cost": 1, "tags": ["skill"], "effects": [{"block": 5}]}],
		"A power": [{"cost": 1, "tags": ["power"], "effects": [{"apply": "strength", "stacks": 2}]}],
	},
	"status-effects":
	{
		"A debuff that hurts each turn and wears off":
		[
			{
				"tags": ["debuff"],
				"triggers": [{"boundary": "StartActivation", "effects": [{"loseHealth": "stacks"}]}],
				"stackDecay": {"boundary": "EndActivation"},
			}
		],
		"A buff that blocks each turn":
		[{"tags": ["buff"], "triggers": [{"boundary": "EndActivation", "effects": [{"block": "stacks"}]}]}],
	},
	"entities":
	{
		"An enemy, with an attack and an encounter":
		[
			{"resources": {"health": 30}, "ai": {"moves": ["{id}_attack"]}},
			_ATTACK,
			["encounters", "{id}", {"displayName": "{name}", "enemies": ["{id}"]}],
		],
		"A hero": [{"resources": {"health": 50}}],
	},
	"actions":
	{
		"An attack": [{"tags": ["attack"], "effects": [{"damage": 6}]}],
		"A defence": [{"effects": [{"block": 5}]}],
	},
	"encounters":
	{
		"A fight with a new enemy":
		[
			{"enemies": ["{id}"]},
			[
				"entities",
				"{id}",
				{"displayName": "{name}", "resources": {"health": 30}, "ai": {"moves": ["{id}_attack"]}}
			],
			_ATTACK,
		],
	},
	"relics":
	{
		"Heals after each fight": [{"triggers": [{"boundary": "EndEncounter", "effects": [{"heal": 4}]}]}],
		"A potion": [{"slot": "potion_slots", "use": {"effects": [{"damage": 20}]}}],
	},
	"maps":
	{
		"A generated act, with a room to fill":
		[{"floors": 10, "rooms": {"{id}_room": {}}}, ["rooms", "{id}_room", {"displayName": "A quiet room"}]]
	},
	"stories":
	{
		"A gift to take or leave":
		[
			{
				"text": "You find a spring.",
				"options": [{"label": "Drink", "effects": [{"heal": 10}]}, {"label": "Walk on"}]
			}
		]
	},
	"statistics": {"Enemies defeated": [{"value": "history.enemies_defeated.run"}]},
	"unlocks": {"Earned by winning": [{"description": "Win a run.", "condition": "course.is_won"}]},
}

const _ATTACK: Array = [
	"actions", "{id}_attack", {"displayName": "Attack", "tags": ["attack"], "effects": [{"damage": 6}]}
]
const _TITLES: Dictionary[String, String] = {"status-effects": "Statuses", "entities": "Heroes and Enemies"}
const _NOUNS: Dictionary[String, String] = {"status-effects": "Status", "entities": "Hero or Enemy"}


static func all() -> PackedStringArray:
	return Common.sorted(CombatFiles.get_kinds(), COMMON)


static func title(kind: String) -> String:
	return _TITLES.get(kind, kind.replace("-", " ").capitalize())


## For one definition.
static func noun(kind: String) -> String:
	var plural: String = title(kind)
	return _NOUNS.get(kind, plural.trim_suffix("ies") + "y" if plural.ends_with("ies") else plural.trim_suffix("s"))


## The starters whose named effects the package has.
static func starters(files: CombatFiles, kind: String) -> Dictionary:
	return STARTERS.get(kind, {}) if files.read("named-effects", "damage") else {}


## A part of a starter, with its placeholders filled in.
static func fill(part: Variant, id: String, name: String) -> Variant:
	if part is Array:
		return part.map(fill.bind(id, name))
	if part is Dictionary:
		var filled: Dictionary = {}
		for key: String in part:
			filled[key.replace("{id}", id)] = fill(part[key], id, name)
		return filled
	if part is String:
		return name if part == "{name}" else part.replace("{id}", id)
	return part
