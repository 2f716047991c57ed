@tool
extends Control
## A list that asks only for the rows in view, so that ten thousand cost no more than ten.

signal selection_changed
## By a double click or Enter.
signal activated(index: int)
signal clicked(index: int)
## By a right click or the menu key.
signal menu_requested(index: int)

const Look: GDScript = preload("look.gd")
const Row: GDScript = preload("row.gd")

## Shown while there are no rows.
var placeholder: String:
	set(text):
		placeholder = text
		queue_redraw()
var count: int = 0
## -1 if no row is.
var selected: int = -1

var _make_row: Callable
var _is_tall: bool
var _hovered: int = -1
var _marked: Vector2i = Vector2i.ZERO
var _mark_tone: StringName
var _scroll: VScrollBar = VScrollBar.new()


## [param make_row] takes an index and gives a Row. Tall rows have two lines.
func _init(make_row: Callable = Callable(), is_tall: bool = false) -> void:
	_make_row = make_row
	_is_tall = is_tall
	clip_contents = true
	focus_mode = FOCUS_ALL
	custom_minimum_size = Vector2(Look.scaled(120), Look.scaled(64))
	add_child(_scroll)
	_scroll.value_changed.connect(queue_redraw.unbind(1))
	mouse_exited.connect(_hover.bind(-1))


func _notification(what: int) -> void:
	if what == NOTIFICATION_RESIZED or what == NOTIFICATION_THEME_CHANGED:
		_fit_scroll_bar()


func _draw() -> void:
	draw_style_box(Look.well(), Rect2(Vector2.ZERO, size))
	var first: int = int(_scroll.value / _row_height())
	for index: int in range(first, mini(count, first + ceili(size.y / _row_height()) + 1)):
		if index == selected:
			draw_rect(row_rect(index), Color(Look.color(&"accent"), 0.35 if has_focus() else 0.16))
		elif index == _hovered:
			draw_rect(row_rect(index), Color(Look.color(&"font"), 0.05))
		row(index).draw(self, row_rect(index), _is_tall)
	if _marked.y > _marked.x:
		var area: Rect2 = row_rect(_marked.x).merge(row_rect(_marked.y - 1)).intersection(Rect2(Vector2.ZERO, size))
		draw_rect(area.grow(-1), Look.color(_mark_tone), false, Look.scaled(2))
	if count == 0:
		var font_size: int = get_theme_font_size(&"main_size", &"EditorFonts")
		var margin: float = Look.scaled(16)
		draw_multiline_string(
			get_theme_font(&"main", &"EditorFonts"),
			Vector2(margin, margin + font_size),
			placeholder,
			HORIZONTAL_ALIGNMENT_CENTER,
			size.x - 2 * margin,
			font_size,
			-1,
			Look.color(&"dim")
		)


func _gui_input(event: InputEvent) -> void:
	if event is InputEventMouseMotion:
		_hover(index_at(event.position))
	elif event is InputEventPanGesture:
		_scroll.value += event.delta.y * _row_height()
	elif event is InputEventMouseButton:
		_on_mouse_button(event)
	elif event is InputEventKey and event.pressed and _on_key(event):
		accept_event()


func _get_tooltip(at: Vector2) -> String:
	if index_at(at) < 0:
		return ""
	var hovered: Row = row(index_at(at))
	return hovered.tooltip if hovered.tooltip else (hovered.title + "\n" + hovered.detail).strip_edges()


## Draws the rows afresh. The selection stays where it is, as far as there are rows.
func show_rows(row_count: int) -> void:
	count = row_count
	selected = mini(selected, count - 1)
	_fit_scroll_bar()


func row(index: int) -> Row:
	return _make_row.call(index)


## Also scrolls to the row.
func select(index: int) -> void:
	selected = index
	if index >= 0 and size.y > _row_height():
		_scroll.value = clampf(_scroll.value, (index + 1) * _row_height() - size.y, index * _row_height())
	queue_redraw()
	selection_changed.emit()


func scroll_by(rows: float) -> void:
	_scroll.value += rows * _row_height()


## Outlines the rows from [param first] up to [param end].
func mark(first: int = 0, end: int = 0, tone: StringName = &"accent") -> void:
	_marked = Vector2i(first, end)
	_mark_tone = tone
	queue_redraw()


## -1 if there is no row there.
func index_at(at: Vector2) -> int:
	var index: int = floori((at.y + _scroll.value) / _row_height())
	return index if index >= 0 and index < count else -1


func row_rect(index: int) -> Rect2:
	var width: float = size.x - (_scroll.size.x if _scroll.visible else 0.0)
	return Rect2(0, index * _row_height() - _scroll.value, width, _row_height())


## Opens a menu under a row. It frees itself.
func open_menu(menu: PopupMenu, index: int) -> void:
	add_child(menu)
	menu.popup_hide.connect(menu.queue_free)
	var corner: Vector2 = row_rect(index).position + Vector2(Look.scaled(28), _row_height())
	menu.popup(Rect2i(get_screen_position() + corner, Vector2i.ZERO))


func _row_height() -> float:
	var line: float = get_theme_font(&"main", &"EditorFonts").get_height(
		get_theme_font_size(&"main_size", &"EditorFonts")
	)
	return ceilf(line * (2 if _is_tall else 1) + Look.scaled(7))


func _fit_scroll_bar() -> void:
	_scroll.max_value = count * _row_height()
	_scroll.page = size.y
	_scroll.visible = count * _row_height() > size.y
	_scroll.size = Vector2(_scroll.get_combined_minimum_size().x, size.y)
	_scroll.position = Vector2(size.x - _scroll.size.x, 0)
	queue_redraw()


func _hover(index: int) -> void:
	if index != _hovered:
		_hovered = index
		queue_redraw()


func _on_mouse_button(event: InputEventMouseButton) -> void:
	var index: int = index_at(event.position)
	if event.button_index in [MOUSE_BUTTON_WHEEL_UP, MOUSE_BUTTON_WHEEL_DOWN]:
		if event.pressed:
			scroll_by(
				(-2 if event.button_index == MOUSE_BUTTON_WHEEL_UP else 2) * (event.factor if event.factor else 1.0)
			)
	elif index >= 0 and event.pressed:
		select(index)
		if event.button_index == MOUSE_BUTTON_RIGHT:
			menu_requested.emit(index)
		elif event.double_click:
			activated.emit(index)
	elif index >= 0 and index == selected and event.button_index == MOUSE_BUTTON_LEFT:
		clicked.emit(index)


func _on_key(event: InputEventKey) -> bool:
	var page: int = maxi(1, int(size.y / _row_height()))
	var steps: Dictionary[int, int] = {
		KEY_UP: -1, KEY_DOWN: 1, KEY_PAGEUP: -page, KEY_PAGEDOWN: page, KEY_HOME: -count, KEY_END: count
	}
	if count > 0 and event.keycode in steps:
		select(clampi(selected + steps[event.keycode], 0, count - 1))
	elif selected >= 0 and event.is_action(&"ui_accept", true):
		activated.emit(selected)
	elif selected >= 0 and event.is_action(&"ui_menu", true):
		menu_requested.emit(selected)
	else:
		return false
	return true
