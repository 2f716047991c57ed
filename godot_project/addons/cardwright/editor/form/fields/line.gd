@tool
extends "../field.gd"
## A number or a short text. It is written on Enter, or when the focus leaves.

var line: LineEdit = LineEdit.new()
## What is wrong with the text as it stands.
var complaint: Label

## The text before the user typed.
var _untouched: String


func _build() -> void:
	line.add_theme_constant_override(&"minimum_character_width", 2)
	line.select_all_on_focus = true
	line.text_changed.connect(_on_typing.unbind(1))
	line.text_submitted.connect(write.unbind(1))
	line.focus_exited.connect(write)
	line.gui_input.connect(_on_input)
	add_child(line)


## Writes what has been typed, if anything.
func write() -> void:
	if line.text == _untouched or _misfit():
		return
	if _parse() != null:
		context.put(path, _parse())
	elif value != null:
		context.remove(path)


func _show() -> void:
	if line.text != _text_of(value):
		line.text = _text_of(value)
	_untouched = line.text
	line.placeholder_text = _text_of(shape.default)
	_complain("")


func _on_typing() -> void:
	_complain(_misfit())


func _on_input(event: InputEvent) -> void:
	if event.is_action_pressed(&"ui_cancel"):
		_show()


func _parse() -> Variant:
	var text: String = line.text.strip_edges()
	if text.is_empty() and is_optional:
		return null
	if not shape.takes_numbers or not text.is_valid_float():
		return line.text
	var number: float = text.to_float()
	if number == floorf(number) and absf(number) <= 1 << 53:
		return int(number)
	return number


## Why the text cannot be written; empty if it can.
func _misfit() -> String:
	var typed: Variant = _parse()
	if typed == null or typed is String:
		return "" if typed == null or shape.takes_text else "Enter a number."
	if not is_finite(typed) or (typed is float and not shape.takes_fractions):
		return "Enter a whole number." if absf(typed) < 1 << 53 else "That number is too large."
	if typed < shape.minimum:
		return "The least is %s." % Look.number(shape.minimum)
	return "The most is %s." % Look.number(shape.maximum) if typed > shape.maximum else ""


func _complain(message: String) -> void:
	if message and complaint == null:
		complaint = Look.paragraph(self, "", &"error")
		complaint.custom_minimum_size.x = 0
	if complaint:
		complaint.text = message
		complaint.visible = not message.is_empty()


static func _text_of(shown: Variant) -> String:
	return "" if shown == null else str(shown).trim_suffix(".0") if shown is float else str(shown)
