extends Control
## Moves and draws the hero and a turret's shots.

signal hero_hit(effect: StringName)

const SHOTS: Array[StringName] = [
	&"damage", &"poison", &"knockdown", &"stun", &"chill", &"root", &"lantern", &"piercing-blow"
]
const TICKS_BETWEEN_SHOTS: int = 200
const SPEED: float = 4.0
const RADIUS: float = 24.0
const RANGE: float = 1500.0
const TURRET: Vector2 = Vector2(640, 80)
const RINGS: Dictionary[StringName, Color] = {
	&"state.shield": Color.SKY_BLUE,
	&"state.super-armour": Color.ORANGE,
	&"state.invincible": Color.WHITE,
	&"state.golden-body": Color.GOLD,
	&"state.lantern": Color.TOMATO,
	&"state.poison": Color.YELLOW_GREEN,
	&"state.wounded": Color.CRIMSON,
}
## Each is one pixel long for each point of its value.
const BARS: Dictionary[StringName, Color] = {&"health": Color.INDIAN_RED, &"poise": Color.GOLDENROD}

var tags: TagSet
var hero_position: Vector2 = Vector2(220, 320)

var _shots: Array[Shot] = []
var _tick: int = 0


class Shot:
	var effect: StringName
	var position: Vector2 = TURRET
	var velocity: Vector2


func _physics_process(_delta: float) -> void:
	if _tick % TICKS_BETWEEN_SHOTS == 0:
		var fired: Shot = Shot.new()
		fired.effect = SHOTS[floori(float(_tick) / TICKS_BETWEEN_SHOTS) % SHOTS.size()]
		fired.velocity = TURRET.direction_to(hero_position) * SPEED
		_shots.append(fired)
	_tick += 1
	for shot: Shot in _shots.duplicate():
		shot.position += shot.velocity
		var hits: bool = shot.position.distance_to(hero_position) < RADIUS
		if hits or shot.position.distance_to(TURRET) > RANGE:
			_shots.erase(shot)
		if hits:
			hero_hit.emit(shot.effect)
	queue_redraw()


func _draw() -> void:
	draw_rect(Rect2(Vector2.ZERO, size), Color("1c2230"))
	draw_rect(Rect2(TURRET - Vector2(18, 18), Vector2(36, 36)), Color.INDIAN_RED)
	draw_circle(hero_position, RADIUS, Color.SLATE_GRAY if tags.has(&"no.move") else Color.MEDIUM_SEA_GREEN)
	var radius: float = RADIUS
	for tag: StringName in RINGS:
		if tags.has(tag):
			radius += 6.0
			draw_circle(hero_position, radius, RINGS[tag], false, 3.0, true)
	var corner: Vector2 = hero_position + Vector2(-50, radius + 12)
	for tag: StringName in BARS:
		draw_rect(Rect2(corner, Vector2(tags.get_value(tag), 8)), BARS[tag])
		var caption: String = "%s %d" % [tag, tags.get_value(tag)]
		draw_string(get_theme_default_font(), corner + Vector2(116, 9), caption, HORIZONTAL_ALIGNMENT_LEFT, -1, 13)
		corner.y += 16
	for shot: Shot in _shots:
		draw_circle(shot.position, 7.0, Color.SALMON)
		draw_string(get_theme_default_font(), shot.position + Vector2(12, 5), shot.effect)


func move_hero(direction: Vector2) -> void:
	hero_position = (hero_position + direction * SPEED).clamp(Vector2.ONE * RADIUS, size - Vector2.ONE * RADIUS)
