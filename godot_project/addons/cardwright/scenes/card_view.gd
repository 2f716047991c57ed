@tool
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
## The tags to leave out of the line under the picture.
@export var hidden_labels: PackedStringArray = []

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
@onready var _art_bottom: float = %Art.offset_bottom
@onready var _title: Label = %Title
@onready var _text: RichTextLabel = %Text


## A view that looks as the project's cards do: with the theme of the main scene, and with its `card_scene` unless
## that cannot run here.
static func create_for_project() -> CombatCardView:
	var look: Dictionary = {}
	var main_path: String = ProjectSettings.get_setting("application/run/main_scene", "")
	if not main_path.is_empty() and ResourceLoader.exists(main_path, "PackedScene"):
		var state: SceneState = (load(main_path) as PackedScene).get_state()
		for index: int in state.get_node_property_count(0):
			look[state.get_node_property_name(0, index)] = state.get_node_property_value(0, index)
	var view: Node = look.card_scene.instantiate() if look.get(&"card_scene") is PackedScene else null
	if view != null and (view is not CombatCardView or (Engine.is_editor_hint() and not view.get_script().is_tool())):
		view.free()
		view = null
	if view == null:
		view = load("res://addons/cardwright/scenes/card_view.tscn").instantiate()
	if view.theme == _THEME and look.get(&"theme") is Theme:
		view.theme = complete_theme(look.theme)
	return view


## The addon's theme with `changes` laid over it.
static func complete_theme(changes: Theme) -> Theme:
	var whole: Theme = _THEME.duplicate()
	# A game's own colours for tags take the place of all the usual ones.
	if not changes.get_color_list(&"CardColors").is_empty():
		whole.remove_type(&"CardColors")
	whole.merge_with(changes)
	whole.default_font = changes.default_font
	if changes.has_default_font_size():
		whole.default_font_size = changes.default_font_size
	return whole


func _ready() -> void:
	if is_part_of_edited_scene():
		return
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


## Override it to give cards pictures. By default it loads the card's `art`, or draws a stand-in.
func _get_art() -> Texture2D:
	var frame: StyleBoxFlat = %Frame.get_theme_stylebox(&"panel") as StyleBoxFlat
	return CombatArt.of_card(card, Color.TEAL if frame == null else frame.bg_color, _is_wordless())


## Override it to change the line under the picture. By default it has the card's [member CombatCard.labels].
func _get_caption() -> String:
	var names: PackedStringArray = []
	for label: Dictionary in _translated.labels:
		if label.id not in hidden_labels:
			names.append(label.name)
	return " · ".join(names)


## A card of a plain deck has no text, so its picture fills it.
func _is_wordless() -> bool:
	return card.description.text.is_empty() and _get_caption().is_empty()


func _translate() -> void:
	_translated = card.translated() if card != null else null
	_show_card()


func _show_card() -> void:
	face.visible = card != null
	if card == null:
		return
	_show_corner()
	_show_unit()
	_colour_frame()
	%Art.texture = _get_art()
	%Art.offset_bottom = size.y + _text.offset_bottom if _is_wordless() else _art_bottom
	_text.visible = not _is_wordless()
	_write_line(_title, _translated.name)
	_write_line(%Caption, _get_caption())
	_text.text = _marked_text()
	_text.remove_theme_font_size_override(&"normal_font_size")
	var room: float = _text.size.y - _text.get_theme_stylebox(&"normal").get_minimum_size().y
	var font_size: int = _text.get_theme_font_size(&"normal_font_size")
	while _text.get_content_height() > room and font_size > _SMALLEST_FONT:
		font_size -= 1
		_text.add_theme_font_size_override(&"normal_font_size", font_size)


## The corner is all that shows of a card in a full hand. It has the cost or, on a card of a plain deck, the rank.
func _show_corner() -> void:
	var first_word: String = _translated.name.get_slice(" ", 0)
	var is_free: bool = card.costs[0].resources.is_empty() and card.cost_text == "0" and not card.is_unit
	%Cost.text = card.cost_text
	if is_free and _is_wordless():
		%Cost.text = first_word.left(2 if first_word.is_valid_int() else 1)
	%Cost.visible = not is_free or _is_wordless()


## A unit's card has its attack, or else its first value, and its health on the left, which shows in a full hand.
func _show_unit() -> void:
	var values: Dictionary = card.values if card.is_unit else {}
	var others: Array = values.keys().filter(func(key: String) -> bool: return key != "health")
	var keys: Dictionary = {^"%Health": "health", ^"%Stat": "attack" if "attack" in others else others.pop_front()}
	# A game's own scene may have no place for them.
	for path: NodePath in keys.keys().filter(has_node):
		var badge: Label = get_node(path)
		badge.visible = values.get(keys[path]) is float
		badge.text = _number(values[keys[path]]) if badge.visible else ""


## The last of its tags that the theme has a colour for gives the frame's, and its rarity that of the border.
func _colour_frame() -> void:
	var frame: StyleBoxFlat = get_theme_stylebox(&"panel", &"CombatCardFrame").duplicate() as StyleBoxFlat
	if frame == null:
		return
	for tag: String in card.tags:
		if has_theme_color(tag, &"CardColors"):
			frame.bg_color = get_theme_color(tag, &"CardColors")
			frame.border_color = frame.bg_color.lightened(0.22)
	if has_theme_color(card.rarity, &"RarityColors"):
		frame.border_color = get_theme_color(card.rarity, &"RarityColors")
	%Frame.add_theme_stylebox_override(&"panel", frame)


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
