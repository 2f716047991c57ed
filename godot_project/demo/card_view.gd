extends Control
## Draws a `CombatCard`.

signal pressed

const Art := preload("art.gd")
const GLYPHS: Dictionary[StringName, StringName] = {&"strike": &"sword", &"guard": &"shield", &"smash": &"hammer"}
const LIFT: float = 26.0

var card: CombatCard

var _is_dimmed: bool = false

## Only the face rises under the mouse, so that the card cannot slip from under it.
@onready var _face: Control = $Face
@onready var _text: RichTextLabel = $Face/Text


func _ready() -> void:
	_face.draw.connect(_draw_face)
	mouse_entered.connect(_lift.bind(LIFT))
	mouse_exited.connect(_lift.bind(0.0))


func _gui_input(event: InputEvent) -> void:
	if event is InputEventMouseButton and event.is_pressed() and event.button_index == MOUSE_BUTTON_LEFT:
		pressed.emit()


func show_card(shown: CombatCard) -> void:
	card = shown
	_is_dimmed = not card.refusal.is_empty()
	_face.modulate = Color(0.58, 0.56, 0.66) if _is_dimmed else Color.WHITE
	_face.queue_redraw()
	var changed: Dictionary[String, Color] = {}
	for number: Dictionary in card.description.numbers:
		if number.value != number.base:
			changed[Art.number(number.value)] = Color("12843f") if number.value > number.base else Art.RED
	_text.clear()
	for word: String in card.description.text.split(" "):
		_text.push_color(changed.get(word, Art.INK))
		_text.add_text(word + " ")
		_text.pop()


func _lift(height: float) -> void:
	z_index = 1 if height > 0 else 0
	create_tween().tween_property(_face, "position:y", -height, 0.08)


func _draw_face() -> void:
	if card == null:
		return
	var tint: Color = Art.RED if "attack" in card.tags else Art.BLUE
	var frame: StyleBoxFlat = Art.box(tint.darkened(0.45), 12, tint.lightened(0.15), 2)
	frame.shadow_size = 10
	frame.shadow_color = Color(0, 0, 0, 0.35)
	_face.draw_style_box(frame, Rect2(Vector2.ZERO, size))
	_face.draw_style_box(Art.box(tint.darkened(0.15), 6), Rect2(9, 38, size.x - 18, 88))
	_face.draw_style_box(Art.box(Art.PAPER, 6), Rect2(9, 132, size.x - 18, size.y - 141))
	_face.draw_circle(Vector2(size.x / 2, 82), 37, Color(Art.INK, 0.22), true, -1, true)
	Art.glyph(_face, GLYPHS.get(card.id, &"spark"), Vector2(size.x / 2, 82), 0.8, Art.PAPER)
	Art.text(_face, Vector2(size.x / 2, 20), card.name, 18)
	_face.draw_circle(Vector2(12, 12), 19, Art.INK, true, -1, true)
	_face.draw_circle(Vector2(12, 12), 16, Art.MUTED if _is_dimmed else Art.GOLD, true, -1, true)
	Art.text(_face, Vector2(12, 12), card.cost_text, 20, Art.INK)
