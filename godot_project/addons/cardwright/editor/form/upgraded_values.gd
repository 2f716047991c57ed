@tool
extends RefCounted
## Lets the user pick a number of a card for its upgrade to change. An effect's plain number becomes a value.

const Common: GDScript = preload("common.gd")
const Context: GDScript = preload("context.gd")
const Picker: GDScript = preload("picker.gd")

const PATH: Array = ["upgrade", "values"]


## [param on_added] is given the value's name.
static func ask(context: Context, anchor: Control, on_added: Callable) -> void:
	var card: Dictionary = context.files.read(context.kind, context.id).value
	for part: Array in [["values", {}], ["upgrade", {}], ["effects", []]]:
		if typeof(card.get(part[0])) != typeof(part[1]):
			card.erase(part[0])
	var numbers: Dictionary = card.get("values", {}).duplicate()
	var places: Dictionary[String, Array] = {}
	for index: int in card.get("effects", []).size():
		var effect: Dictionary = card.effects[index] if card.effects[index] is Dictionary else {}
		for key: String in effect:
			var place: Array = ["effects", index, key]
			if typeof(effect[key]) in [TYPE_INT, TYPE_FLOAT] and _takes_formulas(context, place):
				var name: String = key if key not in numbers else "%s_%d" % [key, index + 1]
				numbers[name] = effect[key]
				places[name] = place
	var on_pick: Callable = func(name: String) -> void:
		var changed: Dictionary = card.duplicate(true)
		if name in places:
			changed.get_or_add("values", {})[name] = numbers[name]
			changed.effects[places[name][1]][places[name][2]] = "values." + name
		changed.get_or_add("upgrade", {}).get_or_add("values", {})[name] = numbers[name]
		context.commit.call(
			"Upgrade " + context.id, context.files.set_value.bind(context.kind, context.id, [], changed)
		)
		on_added.call(name)
	var upgraded: Dictionary = card.get("upgrade", {}).get("values", {})
	var picker: Picker = Picker.new(
		numbers.keys().filter(func(own: String) -> bool: return own not in upgraded), on_pick
	)
	picker.list.placeholder = "The card has no other number."
	picker.title_of = Common.title
	picker.describe = func(name: String) -> String: return "Now %s" % str(numbers[name]).trim_suffix(".0")
	picker.open_under(anchor)


static func _takes_formulas(context: Context, place: Array) -> bool:
	return context.files.check_formula(context.kind, context.id, place, "1 + 0").is_empty()
