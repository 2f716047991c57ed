extends Control
## What every screen and dialog has. A screen reads the session, gives commands through `play`, and holds no rule.

## Asks the game to go somewhere else.
signal went(place: StringName)
## Asks for a dialog.
signal opened(id: StringName, subject: StringName)

const Lore := preload("../lore.gd")
const Play := preload("../play.gd")
const Settings := preload("../settings.gd")
## In seconds.
const LONGEST_ANIMATION: float = 1.5

## Whether the bar with health, pearls and keepsakes is shown above it.
@export var has_hud: bool = true
## How much the scenery behind it is darkened.
@export_range(0, 1) var shade: float = 0.0
## How far above the middle of the window the scenery's ground begins.
@export var ground_rise: float = 0.0

var play: Play
var settings: Settings


func _enter_tree() -> void:
	modulate.a = 0.0
	create_tween().tween_property(self, "modulate:a", 1.0, 0.2)


## Shows the present. Called when it opens, when the language changes, and after each command's events.
func refresh() -> void:
	pass


## Shows one event, and may await.
func animate(_event: Dictionary) -> void:
	pass


## The drawing behind it: unless overridden, that of the present or the next fight.
func get_scenery() -> String:
	var course: CombatCourse = play.session.get_course()
	var ways: Array = course.stops.slice(course.stop).map(
		func(stop: CombatStop) -> CombatCourseOption: return stop.options[0]
	)
	var fights: Array = ways.filter(func(way: CombatCourseOption) -> bool: return way.kind == &"encounter")
	return Lore.content.get_definition(&"encounters", fights[0].id).metadata.scenery


## Gives a keyboard or controller somewhere to start.
func take_focus() -> void:
	for button: BaseButton in find_children("*", "BaseButton", true, false):
		if button.is_visible_in_tree() and not button.disabled and button.focus_mode != FOCUS_NONE:
			button.grab_focus()
			return


## Goes away. It lingers unseen, since freeing it would strand whatever awaits its last animation.
func retire() -> void:
	hide()
	propagate_call(&"set_process_input", [false])
	propagate_call(&"set_process_shortcut_input", [false])
	create_tween().tween_callback(queue_free).set_delay(LONGEST_ANIMATION)


func _clear(container: Node) -> void:
	for child: Node in container.get_children():
		container.remove_child(child)
		child.queue_free()


## Gives a command, unless the last one is still being shown: a double click would answer two questions.
func _command(command: Dictionary) -> void:
	if not play.events.is_playing():
		play.submit(command)
