@tool
extends RefCounted
## What forms call fields, and what they offer first. A new field or effect needs no entry here.

## Inside a definition's parts there is less room, so only these have a row while they are not set.
const INNER_FIELDS: PackedStringArray = ["moves", "count", "values", "patches", "on", "boundary", "effects"]
const EFFECTS: PackedStringArray = ["damage", "block", "apply", "draw", "heal", "energy", "if"]

const _TITLES: Dictionary[String, String] = {
	"displayName": "Name", "ai": "Behaviour", "on": "On Event", "boundary": "At", "$override": "Override"
}


## `Starting Cards` for `startingCards`, and `Status` for `statusId`.
static func title(key: String) -> String:
	if key in _TITLES:
		return _TITLES[key]
	return (key.to_lower() if key == key.to_upper() else key).capitalize().trim_suffix(" Id")


## `fire_imp` for `Fire Imp`.
static func id_for(display_name: String) -> String:
	var word: RegEx = RegEx.create_from_string(r"[\p{L}\p{M}\p{N}]+")
	var words: Array[RegExMatch] = word.search_all(display_name.replace("'", ""))
	return "_".join(words.map(func(found: RegExMatch) -> String: return found.get_string().to_lower()))


## The names, with those of [param first] in front, in its order.
static func sorted(names: Array, first: Array) -> Array:
	var all: Dictionary = {}
	for name: String in first.filter(names.has) + names:
		all[name] = true
	return all.keys()
