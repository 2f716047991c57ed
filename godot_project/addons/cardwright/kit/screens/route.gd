extends Control
## Draws a course as stepping stones, with the hero on the present one.

const STONE: float = 29.0
const MOST_STONES: int = 12
const LONGEST_STRIDE: float = 150.0

var _pictures: Array[Texture2D] = []
var _hero: Texture2D
## The position of the present stop among those that are drawn.
var _here: int
var _shows_last: bool


## Of a long course, it shows the stops around the present one.
func show_course(session: CombatSession) -> void:
	var course: CombatCourse = session.get_course()
	var first: int = clampi(course.stop - 3, 0, maxi(course.stops.size() - MOST_STONES, 0))
	_here = course.stop - first
	_shows_last = first + MOST_STONES >= course.stops.size()
	_hero = CombatArt.of_entity(session.get_actor(session.get_run().player), true)
	_pictures.assign(course.stops.slice(first, first + MOST_STONES).map(_picture.bind(session)))
	queue_redraw()


func _draw() -> void:
	var reached: Color = get_theme_color(&"accent", &"Palette")
	for index: int in range(1, _pictures.size()):
		var colour: Color = reached if index <= _here else Color(get_theme_color(&"muted", &"Palette"), 0.6)
		for step: float in [0.39, 0.5, 0.61]:
			draw_circle(_place(index - step), 2.5, colour, true, -1, true)
	for index: int in _pictures.size():
		var centre: Vector2 = _place(index)
		var radius: float = STONE * (1.2 if _shows_last and index == _pictures.size() - 1 else 1.0)
		var edge: Color = reached if index <= _here else get_theme_color(&"stone_edge", &"Palette")
		draw_circle(centre, radius, get_theme_color(&"stone", &"Palette"), true, -1, true)
		draw_circle(centre, radius, edge, false, 2.0, true)
		_draw_centred(_pictures[index], centre, radius * 1.35, Color(1, 1, 1, 0.3 if index < _here else 1.0))
	if _hero != null:
		_draw_centred(_hero, _place(_here) - Vector2(0, STONE + 42), 100, Color.WHITE)


func _place(stop: float) -> Vector2:
	var gaps: int = _pictures.size() - 1
	var stride: float = minf(size.x / maxi(gaps, 1), LONGEST_STRIDE)
	return size / 2 + Vector2((stop - gaps / 2.0) * stride, sin(stop * 0.95) * 24)


func _picture(stop: CombatStop, session: CombatSession) -> Texture2D:
	var option: CombatCourseOption = stop.options[maxi(stop.taken, 0)]
	if option.kind == &"action":
		return CombatArt.of_action(session.get_action(option.id), self)
	if option.kind == &"pass":
		return CombatArt.icon("", ["signpost"], self)
	if stop.options.size() > 1 or option.id.is_empty():
		return CombatArt.icon("", ["sword"], self)
	var enemies: Array[CombatEntity] = session.get_content().describe_encounter(option.id).enemies
	return CombatArt.icon("", ["cards"], self) if enemies.is_empty() else CombatArt.of_entity(enemies[-1])


func _draw_centred(texture: Texture2D, centre: Vector2, span: float, tint: Color) -> void:
	var fitted: Vector2 = texture.get_size() * span / maxi(texture.get_width(), texture.get_height())
	draw_texture_rect(texture, Rect2(centre - fitted / 2, fitted), false, tint)
