extends Control
## Shows the cards of a fight: the hand, the piles, and a row for each other zone on the table.

## A card has come into view, in the hand or in a row.
signal card_added(view: CombatCardView)

const Counter := preload("../widgets/counter.gd")
const COUNTER_SCENE: PackedScene = preload("../widgets/counter.tscn")
const SHORTCUTS: Dictionary[String, StringName] = {
	"draw": &"cardwright_draw_pile", "discard": &"cardwright_discard_pile"
}
## Where the rows go, from the middle of the window: above the player, or in place of the fighters.
const ROWS_ABOVE: Rect2 = Rect2(-620, -300, 640, 88)
const ROWS_ALONE: Rect2 = Rect2(-330, -284, 850, 380)
const CARD_HEIGHT: float = 220.0
const CAPTION_HEIGHT: float = 24.0

var game: CombatGame
## The actor whose cards are shown.
var holder: String
## By zone, the hand included.
var rows: Dictionary[String, CombatHandView] = {}
## By zone.
var piles: Dictionary[String, Counter] = {}

var _captions: Dictionary[String, Label] = {}

@onready var hand: CombatHandView = %Hand


## Makes a place for each zone. `has_room` tells that no fighters are in the way.
func lay_out(has_room: bool) -> void:
	var hands: Array = game.play.roles.zones("hand")
	if not hands.is_empty():
		_adopt(hands[0], hand)
	var others: Array = hands.slice(1) + game.play.roles.zones("table")
	# Slots lie at the back, and what passes through lies nearer the hand.
	var slots: Array = others.filter(func(zone: String) -> bool: return get_zone(zone).capacity != null)
	others = slots + others.filter(func(zone: String) -> bool: return zone not in slots)
	for index: int in others.size():
		var area: Rect2 = ROWS_ALONE if has_room else ROWS_ABOVE
		var share: Vector2 = area.size / (Vector2(1, maxi(others.size(), 2)) if has_room else Vector2(others.size(), 1))
		var step: Vector2 = Vector2(0, share.y) if has_room else Vector2(share.x, 0)
		_add_row(others[index], Rect2(area.position + step * index, share), has_room)
	for role: String in SHORTCUTS:
		for zone: String in game.play.roles.zones(role):
			_add_pile(zone, %DrawPiles if role == "draw" else %DiscardPiles, SHORTCUTS[role])


## Makes the cards agree with the session. Events tell of most changes, but not of who holds the cards or their order.
func catch_up() -> void:
	for id: String in piles:
		_count(id, get_zone(id).count)
		var is_drawn: bool = id in game.play.roles.zones("draw")
		piles[id].notes = [{"title": game.play.roles.get_zone_name(id), "text": _explain_pile(is_drawn)}]
	for id: String in rows:
		catch_up_row(id)
	for id: String in _captions:
		var zone: CombatZone = get_zone(id)
		_captions[id].text = game.play.roles.get_zone_name(id)
		_captions[id].text += "" if zone.capacity == null else "  %d / %d" % [zone.count, zone.capacity]
		_captions[id].visible = zone.count > 0 or zone.capacity != null


func catch_up_row(id: String) -> void:
	var row: CombatHandView = rows[id]
	var instances: Array = get_zone(id).cards.map(func(card: Dictionary) -> int: return card.instance)
	var is_asking: bool = game.play.session.get_pending_choice() != null
	for instance: int in row.views.keys():
		# A card that was played can end up where it came from.
		if instance not in instances or (row.views[instance].disabled and not is_asking):
			row.remove_card(instance, _above())
	for instance: int in instances:
		if not row.views.has(instance):
			row.add_card(instance, game.play.session.get_card(instance), row.get_global_rect().get_center())
	row.sort(_by_values(instances) if row == hand and not get_zone(id).allows_card_play else instances)


func clear() -> void:
	for row: CombatHandView in rows.values():
		row.clear()


func get_zone(id: String) -> CombatZone:
	return game.play.session.get_zone(id, holder)


func get_views() -> Array:
	return rows.values().reduce(func(all: Array, row: CombatHandView) -> Array: return all + row.views.values(), [])


## Null if the card is not in view.
func find_view(instance: int) -> CombatCardView:
	for row: CombatHandView in rows.values():
		if row.views.has(instance):
			return row.views[instance]
	return null


## Shows a card being created, moved or destroyed, and gives how many seconds the next event must wait.
func move_card(event: Dictionary) -> float:
	var from: String = _shown_zone(event.get("from"), event.get("from_owner"))
	var to: String = _shown_zone(event.get("to"), event.get("to_owner"))
	if piles.has(from):
		_count(from, maxf(piles[from].count - 1, 0))
	if piles.has(to):
		_count(to, piles[to].count + 1)
	if event.card == null:
		return 0.0
	var view: CombatCardView = find_view(event.card.instance)
	var origin: Vector2 = _centre(from) if view == null else view.get_global_rect().get_center()
	if view != null:
		view.get_parent().remove_card(event.card.instance, _centre(to))
	if rows.has(to):
		var card: CombatCard = game.play.session.get_card(event.card.instance)
		card = card if card != null else game.play.content.describe_card(event.card.id)
		rows[to].add_card(event.card.instance, card, origin)
	elif event.type == "card_created" and piles.has(to):
		game.sparks.say("+ " + event.card.name, _centre(to) + Vector2(50, -50), &"paper")
		return 0.3
	return 0.06 if view != null or rows.has(to) else 0.0


## Cards that are picked in sets are easier to read in order of their values, such as rank and then suit.
func _by_values(instances: Array) -> Array:
	var keyed: Array = instances.map(func(id: int) -> Array: return hand.views[id].card.values.values() + [id])
	keyed.sort()
	return keyed.map(func(key: Array) -> int: return key[-1])


## Empty unless it is the pile that is shown of that zone.
func _shown_zone(zone: Variant, zone_owner: Variant) -> String:
	if not rows.has(str(zone)) and not piles.has(str(zone)):
		return ""
	return zone if zone_owner == null or zone_owner == holder or zone_owner == String(get_zone(zone).owner) else ""


func _centre(zone: String) -> Vector2:
	var place: Control = rows.get(zone, piles.get(zone))
	return _above() if place == null else place.get_global_rect().get_center()


func _above() -> Vector2:
	return global_position + size * Vector2(0.47, 0.2)


## Only the first pile on each side is shown while it is empty.
func _count(zone: String, count: float) -> void:
	piles[zone].count = count
	piles[zone].visible = count > 0 or not piles[zone].action.is_empty()


func _explain_pile(is_drawn: bool) -> String:
	return tr("Cards that you have yet to draw.") if is_drawn else tr("Cards that you have played or discarded.")


func _adopt(zone: String, row: CombatHandView) -> void:
	row.card_scene = game.get_scene(&"card")
	row.card_added.connect(card_added.emit)
	rows[zone] = row


func _add_row(zone: String, area: Rect2, has_caption: bool) -> void:
	if has_caption:
		var caption: Label = Label.new()
		caption.theme_type_variation = &"Detail"
		caption.auto_translate_mode = AUTO_TRANSLATE_MODE_DISABLED
		caption.horizontal_alignment = HORIZONTAL_ALIGNMENT_CENTER
		caption.position = area.position - Vector2(0, 4)
		caption.size.x = area.size.x
		%Rows.add_child(caption)
		_captions[zone] = caption
		area = area.grow_individual(0, -CAPTION_HEIGHT, 0, -6)
	var row: CombatHandView = CombatHandView.new()
	var zoom: float = area.size.y / CARD_HEIGHT
	row.spread = 0.0
	row.gap = 16.0
	row.focus_zoom = 1.0 / zoom
	# It grows downwards, away from the bar.
	row.focus_lift = -CARD_HEIGHT * (row.focus_zoom - 1) / 2
	row.mouse_filter = MOUSE_FILTER_IGNORE
	row.scale = Vector2.ONE * zoom
	row.position = area.position
	row.size = area.size / zoom
	%Rows.add_child(row)
	_adopt(zone, row)


func _add_pile(zone: String, side: BoxContainer, shortcut: StringName) -> void:
	var pile: Counter = COUNTER_SCENE.instantiate()
	var is_first: bool = side.get_child_count() == 0
	pile.action = shortcut if is_first else &""
	pile.custom_minimum_size = Vector2.ONE * (76 if is_first else 56)
	pile.size_flags_vertical = SIZE_SHRINK_END
	pile.icon = CombatArt.icon("", [zone, "cards"], self)
	pile.pressed.connect(func() -> void: game.open_dialog(&"pile", get_zone(zone)))
	side.add_child(pile)
	# The first stays in the corner.
	side.move_child(pile, 0 if side == %DiscardPiles else -1)
	piles[zone] = pile
	_count(zone, 0)
