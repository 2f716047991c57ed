extends Control
## Draws one act of a course as stepping stones and the paths between them, from left to right.

## A stone that can be entered now was pressed. `option` is its position among the course's options.
signal chosen(option: int)

const Token := preload("../widgets/token.gd")
const LARGEST_STONE: float = 29.0
const SMALLEST_STONE: float = 9.0
const SHORTEST_STRIDE: float = 64.0
const LONGEST_STRIDE: float = 150.0

## The position, in the present stop, of the stone that stands out; -1 for none.
var pointed: int = -1:
	set(value):
		pointed = value
		queue_redraw()

var _stops: Array[CombatStop] = []
## For each stop, a token for each of its options.
var _stones: Array[Array] = []
## The position of the present stop among `_stops`, and those of its options that can be entered.
var _here: int
var _open: Array[int] = []
var _radius: float


## Of an act that is too long for its width, it shows the stops from just before the present one. `describe` gives the
## `picture`, `name` and `words` of an option.
func show_course(course: CombatCourse, stop: int, describe: Callable) -> void:
	var act: CombatAct = course.acts[course.stops[stop].act]
	var count: int = mini(act.stop_count, int(size.x / SHORTEST_STRIDE) + 1)
	var first: int = clampi(stop - 2, act.first_stop, act.first_stop + act.stop_count - count)
	_stops = course.stops.slice(first, first + count)
	_here = stop - first
	_open.assign(course.options.map(func(option: CombatCourseOption) -> int: return option.position))
	_radius = clampf(size.y * _narrowest_gap() / 2 - 4, SMALLEST_STONE, minf(LARGEST_STONE, _stride() / 2 - 8))
	for child: Node in get_children():
		remove_child(child)
		child.queue_free()
	_stones.clear()
	var ahead: Array = _open if _stops[_here].taken < 0 else [_stops[_here].taken]
	for index: int in _stops.size():
		_stones.append([])
		for option: CombatCourseOption in _stops[index].options:
			var is_lit: bool = option.position == _stops[index].taken if index < _here else option.position in ahead
			_add_stone(index, option, describe.call(option.to_dictionary()), is_lit)
		if index >= _here:
			ahead = _next_of(_stops[index], ahead)
	queue_redraw()


func _draw() -> void:
	var reached: Color = get_theme_color(&"accent", &"Palette")
	for index: int in _stops.size() - 1:
		var after: CombatStop = _stops[index + 1]
		for option: CombatCourseOption in _stops[index].options:
			for next: int in option.next:
				var is_walked: bool = option.position == _stops[index].taken and next == after.taken
				var is_lit: bool = _is_lit(index, option.position) and _is_lit(index + 1, next)
				var colour: Color = Color(get_theme_color(&"muted", &"Palette"), 0.9 if is_lit else 0.25)
				var ends: Array[Vector2] = [_place(index, option), _place(index + 1, after.options[next])]
				if is_walked:
					draw_line(ends[0], ends[1], reached, 3.0, true)
				else:
					draw_dashed_line(ends[0], ends[1], colour, 2.0, 6.0, true, true)
	for index: int in _stops.size():
		for option: CombatCourseOption in _stops[index].options:
			var is_open: bool = index == _here and option.position in _open
			var is_marked: bool = is_open or option.position == _stops[index].taken
			var edge: Color = reached if is_marked else get_theme_color(&"stone_edge", &"Palette")
			var is_pointed: bool = is_open and option.position == pointed
			draw_circle(_place(index, option), _radius, get_theme_color(&"stone", &"Palette"), true, -1, true)
			draw_circle(
				_place(index, option), _radius + 2 * int(is_pointed), edge, false, 6.0 if is_pointed else 2.0, true
			)


func _add_stone(index: int, option: CombatCourseOption, look: Dictionary, is_lit: bool) -> void:
	var stone: Token = Token.new()
	stone.custom_minimum_size = Vector2.ONE * _radius * 1.7
	stone.icon = look.picture
	stone.notes = [{"title": look.name, "text": look.words}]
	stone.modulate.a = 1.0 if is_lit else 0.3
	# A keyboard or a controller chooses with the tiles.
	stone.focus_mode = FOCUS_CLICK
	add_child(stone)
	stone.position = _place(index, option) - stone.size / 2
	if index == _here and option.position in _open:
		stone.pressed.connect(chosen.emit.bind(_open.find(option.position)))
	_stones[index].append(stone)


func _is_lit(stop: int, option: int) -> bool:
	return _stones[stop][option].modulate.a == 1.0


func _next_of(stop: CombatStop, positions: Array) -> Array:
	var next: Array = []
	for option: CombatCourseOption in stop.options:
		next.append_array(option.next if option.position in positions else PackedInt64Array())
	return next


## Between two stones of one stop, as a share of the height.
func _narrowest_gap() -> float:
	var gap: float = 1.0
	for stop: CombatStop in _stops:
		for index: int in range(1, stop.options.size()):
			gap = minf(gap, stop.options[index].across - stop.options[index - 1].across)
	return gap


func _stride() -> float:
	return minf(size.x / maxi(_stops.size() - 1, 1), LONGEST_STRIDE)


func _place(stop: int, option: CombatCourseOption) -> Vector2:
	return Vector2(size.x / 2 + (stop - (_stops.size() - 1) / 2.0) * _stride(), option.across * size.y)
