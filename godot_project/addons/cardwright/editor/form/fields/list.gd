@tool
extends "rows.gd"
## A list. Each element has a grip to drag it by, which also opens a menu of the same moves.

const DRAG_KEY: String = "cardwright_element"

## The gap at which a dragged element would land; -1 if there is none.
var _gap: int = -1


func _notification(what: int) -> void:
	if what == NOTIFICATION_DRAG_END and _gap >= 0:
		_gap = -1
		queue_redraw()


## The rows' own controls would take a drop, or refuse it, so the list follows the mouse itself.
func _input(event: InputEvent) -> void:
	var data: Variant = get_viewport().gui_get_drag_data()
	if event is not InputEventMouse or data is not Dictionary or data.get(DRAG_KEY) != self:
		return
	var at: Vector2 = make_input_local(event).position
	var is_near: bool = Rect2(Vector2.ZERO, size).grow(Look.scaled(32)).has_point(at)
	var is_above: Callable = func(entry: Entry) -> bool: return entry.get_rect().get_center().y < at.y
	_gap = entries.filter(is_above).size() if is_near else -1
	queue_redraw()
	if event is InputEventMouseButton and event.button_index == MOUSE_BUTTON_LEFT and not event.pressed and _gap >= 0:
		move.call_deferred(data.index, _gap - int(_gap > data.index))


func _draw() -> void:
	if _gap >= 0:
		var height: float = entries[_gap].position.y - 2 if _gap < entries.size() else entries[-1].get_rect().end.y + 2
		draw_line(Vector2(0, height), Vector2(size.x, height), Look.color(&"accent"), Look.scaled(3))


func _build() -> void:
	add_theme_constant_override(&"separation", int(Look.scaled(6)))


func add(anchor: Control) -> void:
	NewValues.ask(context, shape.element(), anchor, _append)


func move(index: int, to_index: int) -> void:
	if to_index != index:
		context.move(path + [index], to_index)


func _append(element: Variant) -> void:
	var index: int = value.size() if value else 0
	_limit += int(index == _limit)
	context.insert(path + [index], element)
	_go_to(index)


func _make_entry(index: Variant) -> Entry:
	var entry: Entry = Entry.new(context, shape.element(), path + [index], Entry.Role.ELEMENT)
	entry.caption = Look.small_button(null, &"TripleBar", "Drag to reorder, or click for more", _open_menu.bind(index))
	entry.caption.set_drag_forwarding(_begin_drag.bind(index), Callable(), Callable())
	return entry


func _begin_drag(_at: Vector2, index: int) -> Variant:
	return {DRAG_KEY: self, "index": index}


func _open_menu(index: int) -> void:
	var menu: PopupMenu = PopupMenu.new()
	var actions: Array[Array] = [
		["Move Up", index > 0, move.bind(index, index - 1)],
		["Move Down", index + 1 < value.size(), move.bind(index, index + 1)],
		["Duplicate", true, context.insert.bind(path + [index + 1], value[index])],
		["Remove", true, context.remove.bind(path + [index])],
	]
	for action: Array in actions:
		menu.add_item(action[0])
		menu.set_item_disabled(-1, not action[1])
	menu.index_pressed.connect(func(chosen: int) -> void: actions[chosen][2].call())
	Look.open_menu(menu, entries[index].caption)
