extends Control
## Places the pieces: the near side in its lower half and the rest in its upper one, with heroes on the left and the
## first row of each side in the middle.

## An actor has come into view.
signal piece_added(piece: Piece)

const Piece := preload("piece.gd")
const HEROES_WIDTH: float = 170.0
const GAP: float = 10.0

var game: CombatGame
var near_side: String
## The heroes and the units, by id.
var pieces: Dictionary[String, Piece] = {}
## The slots, empty or not, by id.
var slots: Dictionary[String, Piece] = {}

var _rows: Array = []
var _graves: Dictionary[String, Vector2] = {}


func lay_out() -> void:
	_rows = game.play.roles.layout.rows
	_catch_up_slots()
	_arrange()


func catch_up() -> void:
	var shown: Array = game.play.seat.get_actors().filter(
		func(actor: CombatActor) -> bool: return actor.is_alive or actor.is_hero
	)
	var ids: Array = shown.map(func(actor: CombatActor) -> String: return actor.id)
	for id: String in pieces.keys().filter(func(own: String) -> bool: return own not in ids):
		_drop(id)
	for actor: CombatActor in shown:
		_find_piece(actor.id).show_actor(actor)
	_catch_up_slots()
	_arrange()


## Shows an actor that has come or changed, as an event gives it.
func place(actor: Dictionary) -> void:
	var piece: Piece = _find_piece(actor.id)
	piece.enter(actor)
	for other: Piece in _get_line(piece.side == near_side, piece.row):
		if other != piece and other.place >= piece.place and not _get_row(piece.row).get("has_slots", true):
			other.place += 1
	_arrange()


## A fallen hero stays, so that the last board shows who has lost.
func remove(id: String) -> void:
	if pieces.has(id) and not pieces[id].row.is_empty():
		_drop(id)
		_arrange()


## All that can be aimed at, from left to right. A unit comes after its slot.
func get_places() -> Array:
	var all: Array = slots.values() + pieces.values()
	all.sort_custom(func(a: Piece, b: Piece) -> bool: return _order(a) < _order(b))
	return all


## The middle of a piece, or of where it fell, as a global position.
func get_heart(id: String) -> Vector2:
	var piece: Piece = pieces.get(id, slots.get(id))
	return piece.get_heart() if piece != null else _graves.get(id, get_global_rect().get_center())


## `outlooks` are [member CombatPreview.actors].
func show_forecasts(outlooks: Dictionary) -> void:
	for id: String in pieces:
		pieces[id].show_forecast(outlooks.get(id, {}))


func _order(piece: Piece) -> Vector3:
	return Vector3(int(piece.side == near_side), piece.home.x, int(not piece.is_slot))


func _drop(id: String) -> void:
	var piece: Piece = pieces[id]
	_graves[id] = piece.get_heart()
	pieces.erase(id)
	piece.leave()
	for other: Piece in _get_line(piece.side == near_side, piece.row):
		if other.place > piece.place and not _get_row(piece.row).get("has_slots", true):
			other.place -= 1


func _find_piece(id: String) -> Piece:
	if not pieces.has(id):
		pieces[id] = _add_piece()
		piece_added.emit(pieces[id])
	return pieces[id]


func _add_piece() -> Piece:
	var piece: Piece = game.get_scene(&"actor").instantiate()
	piece.play = game.play
	add_child(piece)
	return piece


func _catch_up_slots() -> void:
	for slot: CombatActor in game.play.seat.get_slots():
		if not slots.has(slot.id):
			slots[slot.id] = _add_piece()
			slots[slot.id].is_slot = true
			move_child(slots[slot.id], 0)
		slots[slot.id].show_actor(slot)


func _get_row(id: String) -> Dictionary:
	var index: int = _rows.find_custom(func(row: Dictionary) -> bool: return row.id == id)
	return {} if index < 0 else _rows[index]


func _get_line(is_near: bool, row: String, among: Dictionary = pieces) -> Array:
	var line: Array = among.values().filter(
		func(piece: Piece) -> bool: return (piece.side == near_side) == is_near and piece.row == row
	)
	line.sort_custom(func(a: Piece, b: Piece) -> bool: return a.place < b.place)
	return line


func _get_band(is_near: bool, index: int) -> Rect2:
	var height: float = size.y / 2 / _rows.size()
	var top: float = size.y / 2 + height * (index if is_near else -1 - index)
	return Rect2(HEROES_WIDTH, top, size.x - HEROES_WIDTH, height).grow(-GAP / 2)


func _arrange() -> void:
	for piece: Piece in pieces.values():
		piece.is_explained_below = piece.side == near_side
	for is_near: bool in [true, false]:
		var heroes: Array = _get_line(is_near, "")
		var share: Vector2 = Vector2(HEROES_WIDTH - GAP, size.y / 2 / maxi(heroes.size(), 1))
		for index: int in heroes.size():
			var corner: Vector2 = Vector2(0, (size.y / 2 if is_near else 0.0) + share.y * index)
			heroes[index].move_into(Rect2(corner, share).grow(-GAP / 2))
		for index: int in _rows.size():
			_arrange_row(is_near, _rows[index], _get_band(is_near, index).grow(-GAP / 2))
	queue_redraw()


func _arrange_row(is_near: bool, row: Dictionary, band: Rect2) -> void:
	var units: Array = _get_line(is_near, row.id)
	var step: float = minf(band.size.x / row.size, band.size.y)
	var left: float = band.get_center().x - step * (row.size if row.has_slots else units.size()) / 2
	for piece: Piece in _get_line(is_near, row.id, slots) + units:
		var index: int = piece.place if row.has_slots else units.find(piece)
		piece.move_into(Rect2(left + step * index + GAP / 2, band.position.y, step - GAP, band.size.y))


func _draw() -> void:
	var ground: StyleBoxFlat = StyleBoxFlat.new()
	ground.bg_color = Color(get_theme_color(&"ink", &"Palette"), 0.45)
	ground.border_color = Color(get_theme_color(&"stone_edge", &"Palette"), 0.5)
	ground.set_border_width_all(1)
	ground.set_corner_radius_all(14)
	for index: int in _rows.size():
		for is_near: bool in [true, false]:
			draw_style_box(ground, _get_band(is_near, index))
