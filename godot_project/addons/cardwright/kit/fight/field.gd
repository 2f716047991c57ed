extends Control
## Seats the actors along its bottom edge: the player's side on the left, and the rest on the right.

const Actor := preload("actor.gd")
## The middle of each side and its greatest width, as shares of the field's.
const CAMPS: Dictionary[int, Vector2] = {1: Vector2(0.26, 0.32), -1: Vector2(0.725, 0.53)}
const NARROWEST_SEAT: float = 190.0
## Figures shrink once they have less than this share of the room that they want.
const CROWDED: float = 0.75

var game: CombatGame
## The living, by id, in seat order.
var actors: Dictionary[String, Actor] = {}

var _graves: Dictionary[String, Vector2] = {}


## `actor` is as events give it.
func add_actor(actor: Dictionary) -> Actor:
	var view: Actor = game.get_scene(&"actor").instantiate()
	view.play = game.play
	view.bar_resource = game.play.roles.health
	view.badge_resource = game.play.roles.guard
	view.facing = 1 if actor.side == game.play.get_player().side else -1
	add_child(view)
	view.position.y = size.y - view.size.y
	view.enter(actor)
	actors[actor.id] = view
	return view


func remove_actor(id: String) -> void:
	if actors.has(id):
		_graves[id] = actors[id].get_heart()
		actors[id].leave()
		actors.erase(id)


func clear() -> void:
	for view: Actor in actors.values():
		view.queue_free()
	actors.clear()


## The middle of an actor's figure, or of where it fell, as a global position.
func get_heart(id: String) -> Vector2:
	return actors[id].get_heart() if actors.has(id) else _graves.get(id, get_global_rect().get_center())


func get_enemies() -> Array:
	return actors.values().filter(func(view: Actor) -> bool: return view.facing < 0)


## Puts the actors in the order of `seats`, if given, and moves them to their places. A newcomer is put at its own.
func arrange(seats: Array = []) -> void:
	for id: String in seats:
		var view: Actor = actors.get(id)
		if actors.erase(id):
			actors[id] = view
	for facing: int in CAMPS:
		var camp: Array = actors.values().filter(func(view: Actor) -> bool: return view.facing == facing)
		var wanted: float = camp.reduce(func(sum: float, view: Actor) -> float: return sum + _seat_width(view), 0.0)
		var width: float = minf(wanted, size.x * CAMPS[facing].y)
		var left: float = size.x * CAMPS[facing].x - width / 2
		for view: Actor in camp:
			view.size.x = _seat_width(view) * width / wanted
			view.zoom = minf(width / wanted / CROWDED, 1.0)
			_move(view, left)
			left += view.size.x


func _seat_width(view: Actor) -> float:
	return maxf(NARROWEST_SEAT, view.get_figure_size().x)


func _move(view: Actor, x: float) -> void:
	if view.position.x == 0:
		view.position.x = x
	else:
		view.create_tween().set_trans(Tween.TRANS_SINE).tween_property(view, "position:x", x, 0.3)
