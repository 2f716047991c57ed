extends Control
## What one hero has beside the board: its resources, its piles, and the backs of the cards that only it can see.

const Counter := preload("../widgets/counter.gd")
const Lore := preload("../lore.gd")
const COUNTER_SCENE: PackedScene = preload("../widgets/counter.tscn")
const BACK: Vector2 = Vector2(48, 66)
## The most room that the backs take.
const BACKS_WIDTH: float = 480.0

## Where the orbs go.
@export var orb_box: BoxContainer
## Where the piles go.
@export var pile_box: BoxContainer
## The width of an orb or a pile.
@export var counter_size: float = 76.0

var game: CombatGame
## The hero's id.
var holder: String
## By resource.
var orbs: Dictionary[String, Counter] = {}
## By zone.
var piles: Dictionary[String, Counter] = {}
## How many cards of its hand are shown from behind.
var backs: int = 0


func catch_up() -> void:
	if holder.is_empty():
		return
	var hero: CombatActor = game.play.seat.get_actor(holder)
	for id: String in _find_orbs(hero):
		_show_orb(game.play.content.describe_resource(id), hero.resources[id])
	for role: String in ["draw", "discard", "table"]:
		for id: String in game.play.roles.zones(role):
			_show_pile(game.play.seat.get_zone(id, holder), role)
	backs = 0
	for id: String in game.play.roles.zones("hand"):
		var zone: CombatZone = game.play.seat.get_zone(id, holder)
		# Only the near hand is fanned out.
		backs += zone.count if not zone.shows_contents or self != %Near else 0
	queue_redraw()


## For a `resource_changed` event.
func change_resource(event: Dictionary) -> void:
	if event.actor == holder and event.field == "current" and orbs.has(event.resource):
		orbs[event.resource].count = event.after


## What units spend too, such as their attacks, is told by who is lit up.
func _find_orbs(hero: CombatActor) -> Array:
	var roles: RefCounted = game.play.roles
	var unit: Dictionary = game.play.content.get_definition(&"entities", &"unit")
	var ids: Array = roles.resources("cost") + roles.resources("lasting") + roles.resources("other")
	return ids.filter(func(id: String) -> bool: return hero.resources.has(id) and id not in unit.get("resources", {}))


func _show_orb(resource: CombatResource, pool: Dictionary) -> void:
	if not orbs.has(resource.id):
		var orb: Counter = _add_counter(orb_box)
		var is_themed: bool = has_theme_icon(resource.id, &"Icons")
		orb.icon = get_theme_icon(resource.id, &"Icons") if is_themed else CombatArt.orb(resource.art, orbs.size())
		orb.get_node("%Count").anchor_top = 0.0
		orbs[resource.id] = orb
	orbs[resource.id].count = pool.current
	orbs[resource.id].set_caption(resource.name)
	var amount: String = "%s / %s" % [Lore.number(pool.current), Lore.number(pool.maximum)]
	orbs[resource.id].notes = [{"title": resource.name, "text": amount}]


func _show_pile(zone: CombatZone, role: String) -> void:
	if not piles.has(zone.id):
		piles[zone.id] = _add_counter(pile_box)
		piles[zone.id].icon = CombatArt.icon("", [zone.id, "skull" if role == "discard" else "cards"], self)
		piles[zone.id].pressed.connect(_open.bind(zone.id))
	var pile: Counter = piles[zone.id]
	pile.count = zone.count
	pile.notes = [{"title": game.play.roles.get_zone_name(zone.id), "text": ""}]
	var is_first: bool = role != "table" and game.play.roles.zones(role)[0] == zone.id
	pile.visible = is_first or (zone.count > 0 and not (role == "table" and _is_the_board(zone)))


## Whether its cards are the units, which are in sight already.
func _is_the_board(zone: CombatZone) -> bool:
	var entities: Array = game.play.seat.get_actors().map(func(actor: CombatActor) -> String: return actor.entity)
	return zone.shows_contents and zone.cards.all(func(card: Dictionary) -> bool: return card.id in entities)


func _open(zone: String) -> void:
	game.open_dialog(&"pile", game.play.seat.get_zone(zone, holder))


func _add_counter(box: BoxContainer) -> Counter:
	var counter: Counter = COUNTER_SCENE.instantiate()
	counter.custom_minimum_size = Vector2.ONE * counter_size
	counter.size_flags_horizontal = SIZE_SHRINK_CENTER
	counter.size_flags_vertical = SIZE_SHRINK_CENTER
	box.add_child(counter)
	return counter


func _draw() -> void:
	var back: StyleBox = get_theme_stylebox(&"panel", &"CombatCardFrame")
	var emblem: Texture2D = CombatArt.icon("", ["card_back", "glint"], self)
	var step: float = minf(BACK.x + 4, BACKS_WIDTH / maxi(backs, 1))
	for index: int in backs:
		var centre: Vector2 = size / 2 + Vector2(step * (index - (backs - 1) / 2.0), 0)
		draw_style_box(back, Rect2(centre - BACK / 2, BACK))
		draw_texture_rect(emblem, Rect2(centre - Vector2(14, 14), Vector2(28, 28)), false, Color(1, 1, 1, 0.5))
