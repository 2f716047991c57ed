@tool
extends RefCounted
## Turns drags, keys and menus on the two lists into moves, and shows the reason beside one that is refused.

const Bubble: GDScript = preload("../widgets/bubble.gd")
const Edits: GDScript = preload("edits.gd")
const Groups: GDScript = preload("groups.gd")
const Look: GDScript = preload("../widgets/look.gd")
const Move: GDScript = preload("move.gd")
const Reserve: GDScript = preload("reserve.gd")
const RowList: GDScript = preload("../widgets/row_list.gd")

const DRAG_KEY: String = "cardwright_card"

var bubble: Bubble = Bubble.new()

var _reserve: Reserve
var _groups: Groups
var _edits: Edits
var _name_of: Callable
## The row that a drag is over, and the move that dropping there would make; null if that is refused.
var _hovered: Array = []
var _hovered_move: Move


## [param name_of] gives the name of a card.
func _init(reserve: Reserve = null, groups: Groups = null, edits: Edits = null, name_of: Callable = Callable()) -> void:
	_reserve = reserve
	_groups = groups
	_edits = edits
	_name_of = name_of
	for list: RowList in [reserve.list, groups]:
		list.set_drag_forwarding(begin_drag.bind(list), can_drop.bind(list), drop.bind(list))
		list.gui_input.connect(_on_input.bind(list))
		list.activated.connect(_activate.bind(list))
		list.menu_requested.connect(_open_menu.bind(list))
		list.selection_changed.connect(bubble.hide)
		list.mouse_exited.connect(list.mark)
	groups.clicked.connect(_open_modules)


func begin_drag(at: Vector2, list: RowList) -> Variant:
	var held: Move = _move_from(list, list.index_at(at))
	if held.card.is_empty():
		return null
	if list.get_viewport().gui_is_dragging():
		var preview: Control = Control.new()
		Look.label(preview, _name_of.call(held.card), &"accent").position = Vector2(Look.scaled(12), -Look.scaled(24))
		list.set_drag_preview(preview)
	_hovered = []
	return {DRAG_KEY: held}


func can_drop(at: Vector2, data: Variant, list: RowList) -> bool:
	if data is not Dictionary or DRAG_KEY not in data:
		return false
	if at.y < Look.scaled(16) or at.y > list.size.y - Look.scaled(16):
		list.scroll_by(signf(at.y - list.size.y / 2) / 2)
	if _hovered != [list, list.index_at(at)]:
		_hovered = [list, list.index_at(at)]
		_hovered_move = _foresee(data[DRAG_KEY], list, list.index_at(at))
	return _hovered_move != null


func drop(at: Vector2, _data: Variant, list: RowList) -> void:
	_make(_hovered_move, list, list.index_at(at))


func end_drag() -> void:
	_groups.mark()
	_reserve.list.mark()
	if _hovered_move:
		bubble.hide()
	_hovered_move = null


func choose_module(group: Dictionary, module: Dictionary) -> void:
	var change: Callable = func(deck: DeckLoadout) -> CombatResult: return deck.choose_module(group.id, module.id)
	report(_edits.commit("Choose %s for %s" % [module.name, group.name], change), _groups, _groups.find_row(group.id))


func report(result: CombatResult, list: RowList, index: int) -> void:
	bubble.hide()
	if not result.ok:
		bubble.show_at(list, index, Look.sentence(result.message))


## What dropping on a row would do, which it also shows. A drop on a stale card, or on one of a full group,
## is a swap.
func _foresee(held: Move, list: RowList, index: int) -> Move:
	var move: Move = held.towards("")
	if list == _groups:
		move.to = _groups.group_at(index).id if index >= 0 else held.from if held.from else _best_group(held)
	bubble.hide()
	list.mark()
	if move.to == move.from:
		return null
	var result: CombatResult = _edits.attempt(move.apply)
	var under: String = _groups.card_at(index) if list == _groups else ""
	var is_stale: bool = not under.is_empty() and under in _groups.group_at(index).problems
	if under not in ["", move.card] and (is_stale or result.code == &"too_many"):
		move.replaced = under
		result = _edits.attempt(move.apply)
	if move.to:
		_groups.mark_group(move.to, &"accent" if result.ok else &"error")
		index = index if index >= 0 else _groups.last_row_of(move.to)
	if result.ok:
		bubble.show_at(list, index if index >= 0 else list.count - 1, _describe(move), &"accent")
	else:
		report(result, list, index)
	return move if result.ok else null


## Beginning with the selected one.
func _best_group(held: Move) -> String:
	return _edits.best_group(held, [_groups.group_at(maxi(_groups.selected, 0))] + Array(_groups.groups))


## The move of a row's card to the reserve.
func _move_from(list: RowList, index: int) -> Move:
	if list == _groups:
		return Move.new(_groups.card_at(index), _groups.group_at(index).get("id", ""))
	return _edits.take(_reserve.card_at(index), _reserve.copies)


## The moves of a row's card to each group, by the group's position.
func _moves_to_groups(held: Move) -> Array:
	return _groups.groups.map(func(group: Dictionary) -> Move: return held.towards(group.id))


## Puts the reserve's card in place of the one selected in the deck; null if none is.
func _swap(held: Move) -> Move:
	var out: Move = _move_from(_groups, _groups.selected)
	return held.towards(out.from, out.card) if out.card and held.from.is_empty() else null


func _describe(move: Move) -> String:
	return move.describe(_name_of, _groups.group_at(_groups.find_row(move.to)).get("name", ""))


func _make(move: Move, list: RowList, index: int) -> void:
	if move and move.card and move.to != move.from:
		report(_edits.make(_describe(move), move), list, index)


func _activate(index: int, list: RowList) -> void:
	var move: Move = _move_from(list, index)
	if move.card.is_empty():
		_open_modules(index)
		return
	if list != _groups:
		move.to = _best_group(move)
	_make(move, list, index)


func _on_input(event: InputEvent, list: RowList) -> void:
	var key: InputEventKey = event as InputEventKey
	if key == null or not key.pressed or key.is_command_or_control_pressed() or key.alt_pressed:
		return
	var held: Move = _move_from(list, list.selected)
	if key.keycode == (KEY_LEFT if list == _groups else KEY_RIGHT):
		var other: RowList = _reserve.list if list == _groups else _groups
		other.grab_focus()
		other.select(mini(maxi(other.selected, 0), other.count - 1))
	elif key.physical_keycode >= KEY_1 and key.physical_keycode < KEY_1 + mini(_groups.groups.size(), 9):
		_make(_moves_to_groups(held)[key.physical_keycode - KEY_1], list, list.selected)
	elif key.keycode in [KEY_DELETE, KEY_BACKSPACE]:
		_make(held, list, list.selected)
	elif key.shift_pressed and key.keycode in [KEY_ENTER, KEY_KP_ENTER]:
		_make(_swap(held), list, list.selected)
	else:
		return
	list.accept_event()


func _open_menu(index: int, list: RowList) -> void:
	var held: Move = _move_from(list, index)
	if held.card.is_empty():
		_open_modules(index)
		return
	var menu: PopupMenu = PopupMenu.new()
	var moves: Array = _moves_to_groups(held) + [held, _swap(held)]
	var keys: Array = range(_groups.groups.size()).map(
		func(own: int) -> int: return KEY_1 + own if own < 9 else KEY_NONE
	)
	keys += [KEY_DELETE, KEY_MASK_SHIFT | KEY_ENTER]
	for id: int in moves.size():
		var move: Move = moves[id]
		if move and move.to != move.from:
			var result: CombatResult = _edits.attempt(move.apply)
			menu.add_item(_describe(move) + ("" if result.ok else ": " + result.message), id, keys[id])
			menu.set_item_disabled(-1, not result.ok)
	menu.id_pressed.connect(func(id: int) -> void: _make(moves[id], list, index))
	list.open_menu(menu, index)


func _open_modules(index: int) -> void:
	var group: Dictionary = _groups.group_at(index)
	if _groups.card_at(index) or group.modules.is_empty():
		return
	var menu: PopupMenu = PopupMenu.new()
	for module: Dictionary in group.modules:
		menu.add_radio_check_item(module.name)
		menu.set_item_checked(-1, module.id == group.module)
		menu.set_item_tooltip(-1, module.description if module.description else "")
	menu.index_pressed.connect(func(chosen: int) -> void: choose_module(group, group.modules[chosen]))
	_groups.open_menu(menu, index)
