extends RefCounted
## What to pass for a parameter: values that fit the test content, and values that no careful script would pass.

const TREK = "res://tests/deck/trek"
const TAG_FILE = "res://tag_demo/tags.json"
const HUGE = 9223372036854775807
const NUMBERS = [0, -1, 999, 1 << 31, (1 << 32) + 1, HUGE, -HUGE - 1]
const FLOATS = [0.5, -0.0, 1e300, -1e-300, INF, NAN]

## By the parameter's name. Any other gets the `_usual` values of its type.
var _fitting = {
	"action": ["aim", "loot"],
	"actor": ["hero", "rat"],
	"allocations": [{1: "vial"}],
	"card": ["jab", 1],
	"command": [{"type": "end_turn"}, {"type": "play_card", "card": 1, "targets": ["rat"]}],
	"content_path": [TREK],
	"definition": ["state.stun", {"all": ["state.chill"]}],
	"encounter": ["cellar"],
	"group": ["attacks", "style"],
	"id": ["jab", "hero", "hand", "aim", "strength", "health", "attacks", "trek"],
	"item": [0],
	"kind": ["cards", "state"],
	"offer": ["reward"],
	"options":
	[
		{},
		{"modifiers": {}, "excluded_cards": ["jab"], "loadout": null},
		{"bot": "greedy", "effort": 1, "seed": 1},
		{"encounter": "cellar", "count": 2, "first": 0, "threads": 1, "max_rounds": 9, "versus": {"bot": "random"}},
	],
	"path": [TREK, TAG_FILE, "user://abuse.save"],
	"recording": [{"name": "", "package": "", "run": "trek", "seed": "1", "commands": [{"type": "retry"}]}],
	"request": [{"ticket": "a ticket of some length", "seat": "", "deck": "", "is_spectator": false}],
	"run": ["trek"],
	"run_id": ["trek"],
	"store": ["status"],
	"tag": ["state.stun", "state.chill"],
	"target": ["rat"],
	"targets": [PackedStringArray(["rat"])],
	"track": ["chill"],
	"upgrade": ["jab+"],
	"upgrades": [PackedStringArray(["jab+"])],
}
var _usual = ["", 1, 2, 1.0, false, true, {}, [], PackedInt64Array([0]), PackedFloat32Array([1, 2])]
var _odd = []
var _loop = []
var _objects = []


## `objects` are some of each of our classes, and `texts` saves of every kind.
func _init(objects, texts):
	_objects = objects
	_fitting.text = texts
	_loop.append(_loop)
	var freed = Node.new()
	var odd_texts = [
		"",
		" ",
		"gone",
		"a..b",
		"%s{0}\n\"'",
		"𝔘\u202eé",
		"x".repeat(5000),
		"[".repeat(5000),
		"user://",
		"user://no/such"
	]
	var odd_fields = [
		{1: 2}, {"type": _loop}, {"type": freed}, {"loadout": freed}, {"modifiers": {"gone": -1}}, {HUGE: freed}
	]
	var odd_lists = [[null], [freed], _loop, NUMBERS, PackedStringArray(odd_texts), PackedStringArray(["rat", "rat"])]
	_odd = NUMBERS + FLOATS + odd_texts + odd_fields + odd_lists + [null, Vector2.INF, freed, RefCounted.new()]
	_odd += [PackedInt64Array(NUMBERS), PackedFloat32Array(FLOATS), PackedByteArray([16, 0, 0, 0, 0, 0, 0, 0, 0, 255])]
	_odd += _typed_containers()
	_odd += texts.map(func(text): return text.left(-3))
	freed.free()


## The array that holds itself would otherwise leak.
func release():
	_loop.clear()


func fitting(parameter):
	var values = (_fitting.get(parameter.name, []) + _objects).filter(_suits.bind(parameter))
	if parameter.type == TYPE_NIL:
		values = _fitting.get(parameter.name, [1])
	if values.is_empty():
		values = _usual.filter(_suits.bind(parameter))
	return values if values else [type_convert(null, parameter.type)]


## Values of the right type. A fitting dictionary also has each of its fields spoilt in turn.
func extreme(parameter):
	var values = _odd.filter(_suits.bind(parameter))
	for fields in fitting(parameter).filter(func(value): return value is Dictionary):
		values.append(
			Dictionary(fields, typeof(fields.keys()[0]) if fields else TYPE_STRING, &"", null, TYPE_NIL, &"", null)
		)
		for key in fields:
			for value in [null, -1, HUGE, NAN, "gone", _loop, {}, self] + _typed_containers().slice(0, 2):
				values.append(fields.merged({key: value}, true))
	return values


## One value of each wrong type, typed containers apart, which Godot refuses unless it can convert it.
func mistyped(parameter):
	var by_type = {}
	for value in _odd:
		if not _suits(value, parameter):
			var is_typed = typeof(value) in [TYPE_ARRAY, TYPE_DICTIONARY] and value.is_typed()
			by_type[[typeof(value), is_instance_valid(value), is_typed]] = value
	return by_type.values()


func _typed_containers():
	var numbers: Dictionary[String, int] = {"count": 1}
	var names: Array[StringName] = [&"rat"]
	var objects: Dictionary[int, RefCounted] = {1: RefCounted.new()}
	var nested: Array[Dictionary] = [numbers]
	return [numbers, names, objects, nested]


func _suits(value, parameter):
	match parameter.type:
		TYPE_NIL:
			return true
		TYPE_OBJECT:
			return typeof(value) == TYPE_NIL or (is_instance_valid(value) and value.is_class(parameter.class_name))
		TYPE_STRING_NAME:
			return typeof(value) == TYPE_STRING
	return typeof(value) == parameter.type
