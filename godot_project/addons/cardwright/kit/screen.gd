@icon("../icons/encounter.svg")
class_name CombatScreen
extends Control
## What every screen and dialog of a [CombatGame] has. It reads the session, gives commands, and holds no rule.

const Lore := preload("lore.gd")
const Play := preload("play.gd")
const Question := preload("question.gd")
const Tile := preload("widgets/tile.gd")
const _TILE_SCENE: PackedScene = preload("widgets/tile.tscn")
## In seconds.
const _LONGEST_ANIMATION: float = 1.5

## Whether the bar with health and relics is shown above it.
@export var has_hud: bool = true
## How much the scenery behind it is darkened.
@export_range(0, 1) var shade: float = 0.0
## How far above the middle of the window the scenery's ground begins.
@export var ground_rise: float = 0.0

var game: CombatGame
## Has the `session`.
var play: Play
## What a dialog is about, if it can be about several things.
var subject: Variant


func _enter_tree() -> void:
	modulate.a = 0.0
	create_tween().tween_property(self, "modulate:a", 1.0, 0.2)


## Shows the present. Called when it opens, when the language changes, and after each command's events.
func refresh() -> void:
	pass


## Shows one event, and may await.
func animate(_event: Dictionary) -> void:
	pass


## Where an event happens, as a global position, for its cues.
func locate(_event: Dictionary) -> Vector2:
	return get_global_rect().get_center()


## The picture behind it: unless overridden, that of the present fight, the act, or else the next fight.
func get_scenery() -> Texture2D:
	var course: CombatCourse = play.session.get_course()
	var id: String = play.session.get_encounter().id if play.session.is_in_encounter() else &""
	var act: CombatAct = null if course == null else course.acts[course.stops[get_stop(course)].act]
	if act != null and not act.art.is_empty() and (id.is_empty() or play.content.describe_encounter(id).art.is_empty()):
		return CombatArt.scenery(act.art, act.id)
	for stop: CombatStop in [] if course == null else course.stops.slice(course.stop):
		if id.is_empty() and not stop.options.is_empty() and stop.options[0].kind == &"encounter":
			id = stop.options[0].id
	var art: String = "" if id.is_empty() else play.content.describe_encounter(id).art
	return get_theme_scenery(&"default", id) if art.is_empty() else CombatArt.scenery(art, id)


## The position of the stop that the player is at. The course has moved on by the time that a stop's last offer is open.
func get_stop(course: CombatCourse) -> int:
	var has_moved_on: bool = course.is_complete or course.stops[course.stop].taken < 0
	var is_lingering: bool = has_moved_on and not play.session.get_offers().is_empty()
	return clampi(course.stop - int(is_lingering), 0, course.stops.size() - 1)


## How far along its course the run is, in words; empty if it has none.
func describe_place() -> String:
	var course: CombatCourse = play.session.get_course()
	if course == null:
		return ""
	var stop: int = get_stop(course)
	var act: CombatAct = course.acts[course.stops[stop].act]
	var words: String = tr("Stop {stop} of {stops}").format(
		{"stop": stop - act.first_stop + 1, "stops": act.stop_count}
	)
	return words if act.name.is_empty() else "%s · %s" % [act.name, words]


## The theme's `Scenery` of this name or else its default one, or else a stand-in in the colours of `id`.
func get_theme_scenery(scenery: StringName, id: String = "") -> Texture2D:
	for candidate: StringName in [scenery, &"default"]:
		if has_theme_icon(candidate, &"Scenery"):
			return get_theme_icon(candidate, &"Scenery")
	return CombatArt.scenery("", id)


## Gives a keyboard or controller somewhere to start.
func take_focus() -> void:
	for button: BaseButton in find_children("*", "BaseButton", true, false):
		if button.is_visible_in_tree() and not button.disabled and button.focus_mode == FOCUS_ALL:
			button.grab_focus()
			return


## Goes away. It lingers unseen, since freeing it would strand whatever awaits its last animation.
func retire() -> void:
	hide()
	propagate_call(&"set_process", [false])
	propagate_call(&"set_process_input", [false])
	propagate_call(&"set_process_shortcut_input", [false])
	create_tween().tween_callback(queue_free).set_delay(_LONGEST_ANIMATION)


## A view of a card, from the game's `card_scene`.
func make_card(card: CombatCard) -> CombatCardView:
	var view: CombatCardView = game.get_scene(&"card").instantiate()
	view.card = card
	return view


## A large button with pictures, a heading and a few words.
func make_tile(heading: String, words: String, pictures: Array, width: float = 310.0) -> Tile:
	var tile: Tile = _TILE_SCENE.instantiate()
	tile.fill(heading, words, pictures, width)
	return tile


## A text that wraps, and that is in the player's language already.
func make_label(words: String, variation: StringName = &"") -> Label:
	var label: Label = Label.new()
	label.text = words
	label.theme_type_variation = variation
	label.auto_translate_mode = AUTO_TRANSLATE_MODE_DISABLED
	label.autowrap_mode = TextServer.AUTOWRAP_WORD_SMART
	label.mouse_filter = MOUSE_FILTER_IGNORE
	return label


## Gives a command, unless the last one is still being shown: a double click would answer two questions.
func give(command: Dictionary) -> void:
	if not play.events.is_playing():
		game.give(command)


## Asks what to do with a card on the table, if the player can run flows on it.
func ask_about_card(instance: int) -> void:
	var card: CombatCard = play.session.get_card(instance)
	if card == null or play.events.is_playing():
		return
	var question: Question = Question.new()
	question.prompt = card.name
	question.detail = card.description.text
	question.command = {"type": "run_flow"}
	var order: Array = _instances(play.session.get_zone(card.zone, card.owner))
	for flow: Dictionary in play.roles.get_flows(card.zone):
		if not flow.reorders:
			question.add_option(_word_flow(flow), {"flow": flow.id, "cards": [instance]})
		for step: int in [-1, 1] if flow.reorders else []:
			var place: int = order.find(instance) + step
			var moved: Array = order.filter(func(other: int) -> bool: return other != instance)
			if place in range(order.size()) and moved.insert(place, instance) == OK:
				question.add_option(
					tr("Move left") if step < 0 else tr("Move right"), {"flow": flow.id, "cards": moved}
				)
	if not question.candidates.is_empty():
		game.open_dialog(&"choice", question)


func _word_flow(flow: Dictionary) -> String:
	return Lore.word_id(flow.id) if flow.description == null else flow.description


static func _instances(zone: CombatZone) -> Array:
	return zone.cards.map(func(card: Dictionary) -> int: return card.instance)


static func _clear(container: Node) -> void:
	for child: Node in container.get_children():
		container.remove_child(child)
		child.queue_free()
