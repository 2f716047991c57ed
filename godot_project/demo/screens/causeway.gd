extends Control
## Draws a course as stepping stones, with the keeper on the present one.

const Art := preload("../art/art.gd")
const Lore := preload("../lore.gd")
const STONE: float = 29.0

var course: CombatCourse:
	set(value):
		course = value
		queue_redraw()


func _draw() -> void:
	if course == null:
		return
	for index: int in range(1, course.stops.size()):
		var colour: Color = Art.AMBER if index <= course.stop else Color(Art.MIST, 0.6)
		for step: float in [0.39, 0.5, 0.61]:
			draw_circle(_place(index - step), 2.5, colour, true, -1, true)
	for index: int in course.stops.size():
		var centre: Vector2 = _place(index)
		var is_past: bool = index < course.stop
		var radius: float = STONE * (1.2 if index == course.stops.size() - 1 else 1.0)
		draw_circle(centre, radius, Color("14303f"), true, -1, true)
		draw_circle(centre, radius, Art.AMBER if index <= course.stop else Color("4d7686"), false, 2.0, true)
		_draw_centred(_picture(course.stops[index]), centre, radius * 1.35, Color(1, 1, 1, 0.3 if is_past else 1.0))
	_draw_centred(Art.figure("keeper"), _place(course.stop) - Vector2(0, STONE + 42), 112, Color.WHITE)


func _place(stop: float) -> Vector2:
	return Vector2(size.x * stop / (course.stops.size() - 1), size.y / 2 + sin(stop * 0.95) * 24)


func _picture(stop: CombatStop) -> Texture2D:
	var option: CombatCourseOption = stop.options[maxi(stop.taken, 0)]
	if option.kind == &"action":
		return Lore.icon(Lore.content.get_definition(&"actions", option.id).metadata)
	if stop.options.size() > 1:
		return Art.icon("hook")
	return Art.figure(Lore.content.get_definition(&"encounters", option.id).enemies[-1])


func _draw_centred(texture: Texture2D, centre: Vector2, span: float, tint: Color) -> void:
	var fitted: Vector2 = texture.get_size() * span / maxi(texture.get_width(), texture.get_height())
	draw_texture_rect(texture, Rect2(centre - fitted / 2, fitted), false, tint)
