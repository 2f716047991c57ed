extends PanelContainer
## Explains whatever has the focus, if it has an `explain()` method. So it serves mouse, keyboard and controller alike.

const Play := preload("../play.gd")
const GAP: float = 10.0
const BAR_HEIGHT: float = 52.0
const WIDTH: float = 236.0
## A long tip grows wider, as far as what fits beside a card in the middle of the window.
const WIDEST: float = 496.0
const WIDENING: float = 52.0
const TALLEST: float = 640.0
## The room below the actors' statuses.
const TALLEST_IN_HAND: float = 266.0
## Often enough to follow live numbers, in seconds.
const REREAD_EVERY: float = 0.15

var play: Play

var _subject: Control
var _entries: Array = []
var _since_read: float = 0.0

@onready var _text: RichTextLabel = $Text


func _process(delta: float) -> void:
	var focused: Control = get_viewport().gui_get_focus_owner()
	_since_read += delta
	if focused != _subject or _since_read > REREAD_EVERY:
		if focused != _subject:
			_entries = []
		_subject = focused
		_since_read = 0.0
		_write(focused.call(&"explain") if focused != null and focused.has_method(&"explain") else [])
	visible = focused != null and not _entries.is_empty()
	if visible:
		reset_size()
		_stand_beside(focused.face if focused is CombatCardView else focused)


func _write(entries: Array) -> void:
	if entries == _entries:
		return
	_entries = entries
	var shown: Array = entries.duplicate()
	_write_entries(shown)
	# The last entries are the least needed: they explain what other entries mention.
	while not shown.is_empty() and not _widen(TALLEST_IN_HAND if _is_in_hand() else TALLEST) and shown.size() > 1:
		shown.pop_back()
		_write_entries(shown)


func _write_entries(entries: Array) -> void:
	_text.clear()
	for index: int in entries.size():
		var entry: Dictionary = entries[index]
		if index > 0:
			_text.newline()
		var icon: Texture2D = entry.get("icon")
		if entry.has("status") and play.content != null:
			icon = CombatArt.of_status(play.content.describe_status(entry.status), self)
		if icon != null:
			_text.add_image(icon, 20, 20)
			_text.add_text(" ")
		_text.push_color(get_theme_color(&"accent", &"Palette"))
		_text.add_text(entry.title)
		_text.pop()
		if not entry.text.is_empty():
			# Each entry is one paragraph, in which a carriage return breaks the line.
			_text.add_text("\r" + entry.text.replace("\n", "\r"))


func _is_in_hand() -> bool:
	return _subject.get_parent().name == &"Hand"


## Gives whether the text then fits.
func _widen(tallest: float) -> bool:
	var margins: float = get_theme_stylebox(&"panel").get_minimum_size().y
	for width: int in range(WIDTH, WIDEST + 1, WIDENING):
		_text.custom_minimum_size.x = width
		_text.size.x = width
		if _text.get_content_height() + margins <= tallest:
			return true
	return false


func _stand_beside(control: Control) -> void:
	var beside: Rect2 = control.get_global_transform() * Rect2(Vector2.ZERO, control.size)
	var room: Vector2 = get_viewport_rect().size
	var spot: Vector2 = Vector2(beside.end.x + GAP, beside.position.y)
	if spot.x + size.x > room.x - GAP:
		spot.x = beside.position.x - size.x - GAP
	if _is_in_hand():
		# It keeps low, clear of the health bars and statuses.
		spot.y = room.y - size.y
	elif is_same(_subject.get(&"is_explained_below"), true):
		spot = Vector2(beside.get_center().x - size.x / 2, beside.end.y + GAP)
	elif _subject.get_parent() is not FlowContainer and beside.position.y - size.y > BAR_HEIGHT + GAP:
		# Above, it hides no neighbour in the row. In a dialog's grid it would hide the question.
		spot = Vector2(beside.get_center().x - size.x / 2, beside.position.y - size.y - GAP)
	if beside.end.y < BAR_HEIGHT:
		spot = Vector2(beside.position.x, beside.end.y + GAP)
	position = spot.clamp(Vector2.ONE * GAP, room - size - Vector2.ONE * GAP)
