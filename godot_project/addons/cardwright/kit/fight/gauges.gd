extends Control
## Shows the resources that no actor view does: orbs for those that pay for things and, in a game without enemies, a
## board with the goal, the other resources and the player's stats.

const Counter := preload("../widgets/counter.gd")
const Lore := preload("../lore.gd")
const COUNTER_SCENE: PackedScene = preload("../widgets/counter.tscn")
const PLAQUE_SCENE: PackedScene = preload("../widgets/plaque.tscn")

var game: CombatGame
## The actor whose numbers are shown.
var holder: String
## By resource.
var counters: Dictionary[String, Counter] = {}
## By stat.
var stats: Dictionary[String, Counter] = {}


## Starts again from an actor's `resources` and `stats`.
func show_actor(actor: String, resources: Dictionary, values: Dictionary) -> void:
	holder = actor
	for counter: Counter in counters.values() + stats.values():
		counter.get_parent().remove_child(counter)
		counter.queue_free()
	counters.clear()
	stats.clear()
	var has_board: bool = not game.play.roles.layout.has_enemies
	var is_held: Callable = func(id: String) -> bool: return resources.has(id)
	var others: Array = game.play.roles.resources("other").filter(is_held)
	var orbs: Array = ([] if has_board else others) + game.play.roles.resources("cost").filter(is_held)
	for id: String in orbs:
		_add_orb(id, orbs.size() == 1).count = resources[id].current
	for id: String in others if has_board else []:
		counters[id] = _add_plaque(%Totals, resources[id].current)
	for id: String in values if has_board else {}:
		stats[id] = _add_plaque(%Stats, values[id])
	%Board.visible = has_board
	write_names()


func write_names() -> void:
	var encounter: CombatEncounter = game.play.session.get_encounter()
	%Encounter.text = encounter.name
	%Goal.text = encounter.description
	for id: String in counters:
		var resource: CombatResource = game.play.content.describe_resource(id)
		var is_cost: bool = id in game.play.roles.resources("cost")
		counters[id].notes = [{"title": resource.name, "text": tr("Pays for what you play.") if is_cost else ""}]
		counters[id].set_caption(resource.name if resource.art.is_empty() or counters[id].icon == null else "")
	for id: String in stats:
		stats[id].set_caption(Lore.word_id(id))


## `outlook` is the holder's entry in [member CombatPreview.actors], or empty for none.
func show_forecast(outlook: Dictionary) -> void:
	for id: String in counters:
		if counters[id].icon == null:
			counters[id].show_forecast(outlook.get("resources", {}).get(id, {}))


func _add_orb(id: String, is_alone: bool) -> Counter:
	var orb: Counter = COUNTER_SCENE.instantiate()
	var art: String = game.play.content.describe_resource(id).art
	orb.icon = get_theme_icon(id, &"Icons") if has_theme_icon(id, &"Icons") else CombatArt.orb(art, counters.size())
	orb.custom_minimum_size = Vector2.ONE * (100 if is_alone else 76)
	orb.size_flags_horizontal = SIZE_SHRINK_CENTER
	orb.get_node("%Count").add_theme_font_size_override(&"font_size", 32 if is_alone else 26)
	if art.is_empty():
		orb.get_node("%Count").anchor_top = 0.0
	%Orbs.add_child(orb)
	counters[id] = orb
	return orb


func _add_plaque(row: Container, count: float) -> Counter:
	var plaque: Counter = PLAQUE_SCENE.instantiate()
	plaque.count = count
	row.add_child(plaque)
	return plaque
