extends RefCounted
## Which of a run's resources and zones plays which part. A zone's `presentation` can name another `role`.

const Lore := preload("lore.gd")
## What the first pile of each role is called, unless it has a name.
const PILE_NAMES: Dictionary[String, String] = {"draw": "Draw pile", "discard": "Discard pile", "deck": "Your deck"}

var layout: CombatLayout
## The resource that damage takes; empty if there is none.
var health: String
## The first that is emptied each turn, likewise.
var guard: String

var _zone_roles: Dictionary[String, String] = {}


## `sight` is a [CombatSession] or a [CombatSeat].
func _init(sight: RefCounted) -> void:
	layout = sight.get_layout()
	health = (resources("health") + [""])[0]
	guard = (resources("guard") + [""])[0]
	for zone: Dictionary in layout.zones:
		_zone_roles[zone.id] = zone.role
	for pile: CombatZone in sight.get_zones():
		if pile.presentation is Dictionary and pile.presentation.get("role") is String:
			_zone_roles[pile.id] = pile.presentation.role


## The ids of those with a role.
func resources(role: String) -> Array:
	var found: Array = layout.resources.filter(func(resource: Dictionary) -> bool: return resource.role == role)
	return found.map(func(resource: Dictionary) -> String: return resource.id)


func zones(role: String) -> Array:
	return _zone_roles.keys().filter(func(id: String) -> bool: return _zone_roles[id] == role)


func get_zone_name(id: String) -> String:
	for zone: Dictionary in layout.translated().zones:
		if zone.id == id and zone.name != null:
			return zone.name.left(1).to_upper() + zone.name.substr(1)
	var role: String = _zone_roles[id]
	return (
		TranslationServer.translate(PILE_NAMES[role])
		if role in PILE_NAMES and zones(role)[0] == id
		else Lore.word_id(id)
	)


## The player's flows that act on one card of a zone on the table or, for an empty `zone`, all the others.
func get_flows(zone: String) -> Array:
	return layout.translated().flows.filter(
		func(flow: Dictionary) -> bool: return zone == (flow.zone if flow.zone in zones("table") else "")
	)
