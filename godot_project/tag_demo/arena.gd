extends MarginContainer
## A real-time game with no rule in its scripts: it asks the hero's `TagSet`, which follows `tags.json`.

const Field: GDScript = preload("field.gd")
const Timelines: GDScript = preload("timelines.gd")
const LOG_LINES: int = 100

var registry: TagRegistry = TagRegistry.open("res://tag_demo/tags.json")
var hero: TagSet = registry.create_set()

@onready var _field: Field = %Field
@onready var _timelines: Timelines = %Timelines
@onready var _log: RichTextLabel = %Log
@onready var _held: Label = %Held


func _ready() -> void:
	for track: String in registry.get_tracks():
		if not registry.get_track(track).get_metadata().get("button", true):
			continue
		if "effect" in registry.get_track(track).get_tags():
			_add_button(%Effects, track, _apply)
		else:
			_add_button(%Actions, track, _start)
	_timelines.tags = hero
	_field.tags = hero
	_field.hero_hit.connect(_apply)
	hero.track_ended.connect(_on_track_ended)


func _physics_process(_delta: float) -> void:
	hero.advance()
	var direction: Vector2 = Input.get_vector(&"ui_left", &"ui_right", &"ui_up", &"ui_down")
	# Moving is an action like any other, so it can be forbidden and can cancel a channel.
	if direction != Vector2.ZERO and hero.start_action(&"move", null).ok:
		_field.move_hero(direction)
	_held.text = "Holds: " + ", ".join(Array(hero.get_tags(true)).map(_with_count))
	for button: Button in %Actions.find_children("*", "Button", false, false):
		var allowed: TagResult = hero.check_action(button.text, null)
		button.disabled = not allowed.ok
		button.tooltip_text = allowed.message


func _add_button(row: Node, track: StringName, play: Callable) -> void:
	var button: Button = Button.new()
	button.name = track
	button.text = track
	button.focus_mode = Control.FOCUS_NONE
	button.pressed.connect(play.bind(track))
	row.add_child(button)


func _start(action: StringName) -> void:
	var result: TagResult = hero.start_action(action, null)
	_say("%s starts" % action if result.ok else "%s is refused by %s" % [action, result.message])
	if result.ok and action == &"struggle":
		_apply(&"break-free")


func _apply(effect: StringName) -> void:
	var result: TagResult = hero.apply_effect(effect, null)
	if not result.ok:
		_say("%s is stopped by %s" % [effect, result.message])
	else:
		_say("%s lands" % effect if result.track == effect else "%s lands as a %s" % [effect, result.track])


func _on_track_ended(_handle: int, track: StringName, reason: StringName) -> void:
	if reason != &"finished":
		_say("%s is %s" % [track, reason])


func _with_count(tag: String) -> String:
	return tag if hero.count(tag) == 1 else "%s x%d" % [tag, hero.count(tag)]


func _say(line: String) -> void:
	_log.add_text(line + "\n")
	if _log.get_paragraph_count() > LOG_LINES:
		_log.remove_paragraph(0)
