@icon("../icons/card.svg")
class_name CombatCardView
extends "view.gd"
## Draws a [CombatCard]: its cost, name, picture and text, with changed numbers in colour.
##
## Instantiate `card_view.tscn`, or inherit from it. It is a button, and grows while it has the focus.

const _SMALLEST_FONT: int = 10

## How much it grows with the focus.
@export var focus_zoom: float = 1.06
## How far it rises with the focus.
@export var focus_lift: float = 0.0

## What it shows, in whatever language is set.
var card: CombatCard:
	set(value):
		card = value
		if is_node_ready():
			_translate()
## Greys it out, as for a card that cannot be played.
var is_dimmed: bool = false:
	set(value):
		is_dimmed = value
		_pose()
## Keeps it raised and lit without the focus, as while it is aimed.
var is_held: bool = false:
	set(value):
		is_held = value
		_pose()

## The card in the present language.
var _translated: CombatCard
var _posing: Tween

## All that is drawn. Only this moves with the focus, so that the card cannot slip from under the mouse.
@onready var face: Control = %Face
@onready var _title: Label = %Title
@onready var _text: RichTextLabel = %Text


func _ready() -> void:
	focus_entered.connect(_pose)
	focus_exited.connect(_pose)
	_translate()
	_pose()


func explain() -> Array[Dictionary]:
	var entries: Array[Dictionary] = []
	if _translated == null:
		return entries
	var accounts: PackedStringArray = _accounts(_translated.description)
	if not accounts.is_empty():
		entries.append({"title": _translated.name, "text": "\n".join(accounts)})
	for keyword: Dictionary in card.get_keywords():
		entries.append(_explain_keyword(keyword))
	return entries


## Override it to change the tooltip's entry for one of [method CombatCard.get_keywords], as to add an icon.
func _explain_keyword(keyword: Dictionary) -> Dictionary:
	return {"title": keyword.name, "text": keyword.description}


## Override it to give cards pictures. By default it loads the path in the card's `metadata.art`.
func _get_art() -> Texture2D:
	return load(card.metadata.art) if card.metadata is Dictionary and card.metadata.has("art") else null


## Override it to write a line under the picture, such as the card's keywords.
func _get_caption() -> String:
	return ""


func _translate() -> void:
	_translated = card.translated() if card != null else null
	_show_card()


func _show_card() -> void:
	face.visible = card != null
	if card == null:
		return
	%Cost.text = card.cost_text
	%Art.texture = _get_art()
	_write_line(_title, _translated.name)
	_write_line(%Caption, _get_caption())
	_text.text = _marked_text()
	_text.remove_theme_font_size_override(&"normal_font_size")
	var room: float = _text.size.y - _text.get_theme_stylebox(&"normal").get_minimum_size().y
	var font_size: int = _text.get_theme_font_size(&"normal_font_size")
	while _text.get_content_height() > room and font_size > _SMALLEST_FONT:
		font_size -= 1
		_text.add_theme_font_size_override(&"normal_font_size", font_size)


func _write_line(label: Label, line: String) -> void:
	label.text = line
	label.remove_theme_font_size_override(&"font_size")
	var font_size: int = label.get_theme_font_size(&"font_size")
	var font: Font = label.get_theme_font(&"font")
	while font.get_string_size(line, label.horizontal_alignment, -1, font_size).x > label.size.x:
		if font_size == _SMALLEST_FONT:
			break
		font_size -= 1
	label.add_theme_font_size_override(&"font_size", font_size)


## A written description names each number by its effect. A generated one calls each `amount`, in order.
func _marked_text() -> String:
	var description: Dictionary = _translated.description
	var unused: Array = description.numbers.duplicate()
	var marked: String = ""
	var done: int = 0
	for span: Dictionary in description.spans:
		var shown: String = description.text.substr(span.start, span.length)
		for number: Dictionary in unused if span.key == "amount" else description.numbers:
			var is_named: bool = span.key.trim_suffix(".total") in [str(number.index), number.effect_id]
			if is_named or (span.key == "amount" and _number(number.value) == shown):
				shown = _colour(shown, number.base)
				unused.erase(number)
				break
		marked += _escape(description.text.substr(done, span.start - done)) + shown
		done = span.start + span.length
	return marked + _escape(description.text.substr(done))


func _colour(shown: String, base: float) -> String:
	if not shown.is_valid_float() or is_equal_approx(shown.to_float(), base):
		return shown
	var colour: Color = _text.get_theme_color(&"raised" if shown.to_float() > base else &"lowered")
	return "[color=#%s]%s[/color]" % [colour.to_html(), shown]


func _pose() -> void:
	if face == null or not face.is_inside_tree():
		return
	var is_raised: bool = is_held or has_focus()
	%Highlight.visible = is_raised
	face.z_index = int(is_raised)
	face.modulate = get_theme_color(&"dimmed", &"CombatCardFrame") if is_dimmed else Color.WHITE
	if _posing != null:
		_posing.kill()
	_posing = create_tween().set_parallel().set_trans(Tween.TRANS_QUAD).set_ease(Tween.EASE_OUT)
	_posing.tween_property(face, "scale", Vector2.ONE * (focus_zoom if is_raised else 1.0), 0.1)
	_posing.tween_property(face, "position", Vector2(0, -focus_lift if is_raised else 0.0), 0.1)
	_posing.tween_property(face, "rotation", -rotation if is_raised else 0.0, 0.1)


static func _escape(words: String) -> String:
	return words.replace("[", "[lb]")
