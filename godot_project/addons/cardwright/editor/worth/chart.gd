@tool
extends Control
## A dot for each card: its cost across, and its worth upwards. Outliers are named, as are the best and the worst.

## By a click, with the card's position in the table.
signal chosen(index: int)
## By a double click.
signal activated(index: int)

const Figures: GDScript = preload("figures.gd")
const Look: GDScript = preload("../widgets/look.gd")

## With more cards than this, plain ones become small marks without their intervals.
const MAX_DETAILED: int = 150
const MAX_NAMES: int = 24

## A position in the table, or -1.
var selected: int = -1:
	set(index):
		selected = index
		queue_redraw()

var _table: Dictionary
var _measure: StringName
## The printed costs, from the lowest, and what is typical of each.
var _costs: Array = []
## Where each cost's column begins, and where the last one ends, from 0 to 1. A fuller column is wider.
var _edges: PackedFloat64Array = []
var _typical: Dictionary[String, float] = {}
## For each card that was measured, how far across the plot it lies, from 0 to 1. Those come first in the table.
var _across: PackedFloat64Array = []
var _lowest: float
var _highest: float
var _plot: Rect2


func _init() -> void:
	clip_contents = true
	custom_minimum_size = Vector2(Look.scaled(200), Look.scaled(100))


## [param table] is from [method CombatSimulation.get_worth_table], or empty.
func show_table(table: Dictionary, measure: StringName) -> void:
	_table = table
	_measure = measure
	_typical = {}
	_across = []
	_lowest = 0
	_highest = 0
	var members: Dictionary[String, Array] = {}
	var values: PackedFloat64Array = table.get("value", [])
	for index: int in values.size():
		if not is_nan(values[index]):
			members.get_or_add(table.cost[index], []).append([table.id[index], index])
			_typical[table.cost[index]] = table.typical[index]
			_across.append(0)
			var has_interval: bool = not is_nan(table.low[index])
			_lowest = minf(_lowest, table.low[index] if has_interval else values[index])
			_highest = maxf(_highest, table.high[index] if has_interval else values[index])
	_costs = members.keys()
	_costs.sort_custom(func(left: String, right: String) -> bool: return _rank(left) < _rank(right))
	var room: Array = _costs.map(func(cost: String) -> float: return 1 + sqrt(members[cost].size()))
	var whole: float = room.reduce(func(sum: float, more: float) -> float: return sum + more, 0.0)
	_edges = [0]
	for column: int in _costs.size():
		_edges.append(_edges[-1] + room[column] / whole)
		# In the order of the ids, so that a dot keeps its place as the figures settle.
		var cards: Array = members[_costs[column]]
		cards.sort()
		for place: int in cards.size():
			_across[cards[place][1]] = lerpf(_edges[-2], _edges[-1], 0.08 + 0.84 * (place + 0.5) / cards.size())
	queue_redraw()


## The nearest card within a few pixels, or -1.
func index_at(at: Vector2) -> int:
	var nearest: int = -1
	var least: float = Look.scaled(10)
	for index: int in _across.size():
		if point(index).distance_to(at) < least:
			least = point(index).distance_to(at)
			nearest = index
	return nearest


func point(index: int) -> Vector2:
	return Vector2(_plot.position.x + _across[index] * _plot.size.x, _height(_table.value[index]))


func _draw() -> void:
	draw_style_box(Look.well(), Rect2(Vector2.ZERO, size))
	if _across.is_empty():
		return
	var step: float = _tick_step()
	var ticks: Array = range(ceili(_lowest / step), floori(_highest / step) + 1)
	var widest: float = maxf(_extent(_tick_text(ticks[0] * step)).x, _extent(_tick_text(ticks[-1] * step)).x)
	var line: float = _extent("0").y
	var gap: float = Look.scaled(8)
	_plot = Rect2(Vector2.ZERO, size).grow_individual(-widest - 2 * gap, -line, -gap, -line - 2 * gap)
	for tick: int in ticks:
		var left: Vector2 = Vector2(_plot.position.x, _height(tick * step))
		draw_line(left, Vector2(_plot.end.x, left.y), Color(Look.color(&"font"), 0.45 if tick == 0 else 0.08))
		_write(_tick_text(tick * step), left - Vector2(_extent(_tick_text(tick * step)).x + gap, line / 2), &"dim")
	_draw_columns()
	_draw_cards()
	_draw_names()


func _gui_input(event: InputEvent) -> void:
	if event is InputEventMouseButton and event.pressed and event.button_index == MOUSE_BUTTON_LEFT:
		var index: int = index_at(event.position)
		if index >= 0:
			(activated if event.double_click else chosen).emit(index)


func _get_tooltip(at: Vector2) -> String:
	var index: int = index_at(at)
	if index < 0:
		return "Each dot is a card, with its 95% interval. A dashed line is what is typical of that cost."
	var interval: String = Figures.interval(_table.low[index], _table.high[index], _measure)
	return "%s\n%s (%s)" % [_table.name[index], Figures.amount(_table.value[index], _measure), interval]


## `X` comes last.
func _rank(cost: String) -> float:
	return cost.to_float() if cost.is_valid_float() else INF


func _height(value: float) -> float:
	return remap(value, _lowest, maxf(_highest, _lowest + 1e-6), _plot.end.y, _plot.position.y)


## 1, 2 or 5 times a power of ten, for a line about every 50 pixels.
func _tick_step() -> float:
	var least: float = maxf(_highest - _lowest, 0.01) / maxf(2, size.y / Look.scaled(50))
	var power: float = pow(10, floorf(log(least) / log(10)))
	return power * [1, 2, 5, 10].filter(func(factor: int) -> bool: return factor * power >= least * 0.999)[0]


func _tick_text(value: float) -> String:
	var text: String = Look.number(value * 100) + "%" if _measure == &"win_rate" else Look.number(value)
	return "+" + text if value > 0 else text.replace("-", "−")


func _draw_columns() -> void:
	var free_from: float = 0
	for column: int in _costs.size():
		var left: float = _plot.position.x + _edges[column] * _plot.size.x
		var width: float = (_edges[column + 1] - _edges[column]) * _plot.size.x
		if column % 2 == 1:
			draw_rect(Rect2(left, 0, width, size.y), Color(Look.color(&"font"), 0.035))
		var text: String = ("Cost " if column == 0 else "") + _costs[column]
		var corner: Vector2 = Vector2(left + (width - _extent(text).x) / 2, _plot.end.y + Look.scaled(10))
		if corner.x >= free_from:
			_write(text, corner, &"dim")
			free_from = corner.x + _extent(text).x + Look.scaled(4)
		if not is_nan(_typical[_costs[column]]):
			var from: Vector2 = Vector2(left, _height(_typical[_costs[column]]))
			draw_dashed_line(from, from + Vector2(width, 0), Look.color(&"dim"), Look.scaled(1), Look.scaled(4))


func _draw_cards() -> void:
	var plain: Color = Look.color(&"accent")
	var radius: float = Look.scaled(3.5)
	for index: int in _across.size():
		var at: Vector2 = point(index)
		if _across.size() > MAX_DETAILED and not _table.outlier[index] and index != selected:
			draw_rect(Rect2(at, Vector2.ZERO).grow(radius / 3), Color(plain, 0.6))
			continue
		var color: Color = Look.color(&"warning") if _table.outlier[index] else plain
		if not is_nan(_table.low[index]):
			var low: Vector2 = Vector2(at.x, _height(_table.low[index]))
			draw_line(low, Vector2(at.x, _height(_table.high[index])), Color(color, 0.5), Look.scaled(1))
		draw_circle(at, radius, color, true, -1, true)
		if index == selected:
			draw_circle(at, 2 * radius, Look.color(&"font"), false, Look.scaled(1), true)


## The selected card's comes first, and then those farthest from what is typical, as far as the names find room.
func _draw_names() -> void:
	var stands_out: Callable = func(index: int) -> bool:
		return _table.outlier[index] or index in [0, _across.size() - 1]
	var named: Array = range(_across.size()).filter(stands_out)
	var distance: Callable = func(index: int) -> float: return absf(_table.value[index] - _table.typical[index])
	named.sort_custom(func(left: int, right: int) -> bool: return distance.call(left) > distance.call(right))
	if selected >= 0 and selected < _across.size():
		named.erase(selected)
		named.push_front(selected)
	var taken: Array[Rect2] = []
	for index: int in named.slice(0, MAX_NAMES):
		var text: String = _table.name[index].left(32)
		var extent: Vector2 = _extent(text)
		var right: Vector2 = Vector2(Look.scaled(9), -extent.y / 2)
		var left: Vector2 = Vector2(-right.x - extent.x, right.y)
		var up: Vector2 = Vector2(0, -extent.y * 0.8)
		for offset: Vector2 in [right, left, right + up, left + up, right - up, left - up]:
			var area: Rect2 = Rect2(point(index) + offset, extent)
			if Rect2(Vector2.ZERO, size).encloses(area) and not taken.any(area.grow(-3).intersects):
				taken.append(area)
				_write(text, area.position, &"font")
				break


func _extent(text: String) -> Vector2:
	var font_size: int = get_theme_font_size(&"main_size", &"EditorFonts")
	return get_theme_font(&"main", &"EditorFonts").get_string_size(text, HORIZONTAL_ALIGNMENT_LEFT, -1, font_size)


func _write(text: String, corner: Vector2, tone: StringName) -> void:
	var font: Font = get_theme_font(&"main", &"EditorFonts")
	var font_size: int = get_theme_font_size(&"main_size", &"EditorFonts")
	var baseline: Vector2 = (corner + Vector2(0, font.get_ascent(font_size))).round()
	draw_string(font, baseline, text, HORIZONTAL_ALIGNMENT_LEFT, -1, font_size, Look.color(tone))
