extends Control
## Draws one actor: its figure, health, block, statuses and intent.

const Art := preload("art.gd")
const Figure := preload("figure.gd")
const FEET: Vector2 = Vector2(130, 290)
const BAR: Rect2 = Rect2(30, 306, 200, 20)

## What a hovered card would leave of its health; NAN if none is hovered.
var forecast: float = NAN:
	set(value):
		forecast = value
		queue_redraw()
var intent: CombatIntent:
	set(value):
		intent = value
		queue_redraw()

var _title: String
var _resources: Dictionary = {}
## Each has `status`, a `CombatStatus`, and `stacks`. The key is the instance.
var _statuses: Dictionary[int, Dictionary] = {}
var _bar_health: float = 0.0:
	set(value):
		_bar_health = value
		queue_redraw()

@onready var _figure: Figure = $Figure


## `actor` is one of the `actors` of an `encounter_started` event.
func enter(actor: Dictionary, is_player: bool) -> void:
	_title = actor.name
	_resources = actor.resources.duplicate(true)
	_bar_health = _resources.health.current
	_figure.is_knight = is_player
	_figure.queue_redraw()


func get_resource(resource: String) -> Dictionary:
	return _resources[resource]


func set_resource(resource: String, field: String, value: float) -> void:
	_resources[resource][field] = value
	create_tween().tween_property(self, "_bar_health", _resources.health.current, 0.25)


func set_status(instance: int, status: CombatStatus, stacks: int) -> void:
	_statuses[instance] = {"status": status, "stacks": stacks}
	if stacks == 0:
		_statuses.erase(instance)
	queue_redraw()


func lunge() -> void:
	var tween: Tween = create_tween().set_trans(Tween.TRANS_QUAD)
	tween.tween_property(_figure, "position:x", FEET.x + (70 if _figure.is_knight else -70), 0.1)
	tween.tween_property(_figure, "position:x", FEET.x, 0.22)


func flinch() -> void:
	_figure.self_modulate = Color(2.0, 1.1, 1.0)
	create_tween().tween_property(_figure, "self_modulate", Color.WHITE, 0.3)


func fall() -> void:
	intent = null
	var tween: Tween = create_tween().set_parallel()
	tween.tween_property(_figure, "rotation", -0.5 if _figure.is_knight else 0.5, 0.5)
	tween.tween_property(_figure, "modulate:a", 0.0, 0.5)


## Words that rise from the figure and fade.
func announce(words: String, color: Color, font_size: int = 34) -> void:
	var label: Label = Label.new()
	label.text = words
	label.label_settings = LabelSettings.new()
	label.label_settings.font_size = font_size
	label.label_settings.font_color = color
	label.label_settings.outline_size = 8
	label.label_settings.outline_color = Art.INK
	label.horizontal_alignment = HORIZONTAL_ALIGNMENT_CENTER
	label.position = Vector2(0, 170)
	label.size.x = size.x
	add_child(label)
	var tween: Tween = label.create_tween()
	tween.tween_property(label, "position:y", 70.0, 0.8).set_trans(Tween.TRANS_QUAD).set_ease(Tween.EASE_OUT)
	tween.parallel().tween_property(label, "modulate:a", 0.0, 0.3).set_delay(0.5)
	tween.tween_callback(label.queue_free)


func _draw() -> void:
	if _resources.is_empty():
		return
	draw_set_transform(FEET, 0, Vector2(1, 0.13))
	draw_circle(Vector2.ZERO, 92, Color(Art.INK, 0.5))
	draw_set_transform(Vector2.ZERO)
	_draw_health()
	Art.text(self, Vector2(FEET.x, 340), _title, 15, Art.MUTED)
	var centre: Vector2 = Vector2(FEET.x - (_statuses.size() - 1) * 62, 368)
	for entry: Dictionary in _statuses.values():
		var tint: Color = Art.PURPLE if "debuff" in entry.status.tags else Art.GREEN
		draw_style_box(Art.box(tint.darkened(0.4), 12, tint, 1), Rect2(centre - Vector2(59, 12), Vector2(118, 24)))
		Art.text(self, centre, "%s %d" % [entry.status.name, entry.stacks], 14)
		centre.x += 124
	if intent != null:
		_draw_intent()


func _draw_health() -> void:
	var health: Dictionary = _resources.health
	draw_style_box(Art.box(Art.INK, 7), BAR.grow(3))
	_fill_bar(_bar_health, Art.RED.darkened(0.5) if forecast < health.current else Art.RED)
	var words: String = Art.number(health.current)
	if forecast < health.current:
		_fill_bar(forecast, Art.RED)
		words += " > " + Art.number(forecast)
	Art.text(self, BAR.get_center(), "%s / %s" % [words, Art.number(health.maximum)], 15)
	if _resources.block.current > 0:
		var badge: Vector2 = BAR.position + Vector2(-10, 10)
		Art.glyph(self, &"shield", badge, 0.56, Art.BLUE)
		Art.text(self, badge, Art.number(_resources.block.current), 18)


func _fill_bar(health: float, color: Color) -> void:
	if health > 0:
		var width: float = BAR.size.x * health / _resources.health.maximum
		draw_style_box(Art.box(color, 5), Rect2(BAR.position, Vector2(width, BAR.size.y)))


func _draw_intent() -> void:
	var is_attack: bool = "attack" in intent.tags and not intent.description.numbers.is_empty()
	var words: String = intent.name
	if is_attack:
		words += " " + Art.number(intent.description.numbers[0].value)
	draw_style_box(Art.box(Color(Art.INK, 0.85), 20, Art.RED if is_attack else Art.MUTED, 2), Rect2(54, 18, 140, 42))
	Art.glyph(self, &"sword" if is_attack else &"spark", Vector2(79, 39), 0.32, Art.PAPER)
	Art.text(self, Vector2(138, 39), words, 19)
