extends Control
## The cards in hand, fanned out.

signal card_pressed(instance: int)

const CardView := preload("card_view.gd")
const CARD_SCENE: PackedScene = preload("card_view.tscn")
const SPACING: float = 158.0
const SMALL: Vector2 = Vector2(0.3, 0.3)

## By instance, from left to right.
var views: Dictionary[int, CardView] = {}

var _moves: Dictionary[CardView, Tween] = {}


## `from` is a point on the screen.
func take(instance: int, card: CombatCard, from: Vector2) -> void:
	var view: CardView = CARD_SCENE.instantiate()
	add_child(view)
	view.show_card(card)
	view.pressed.connect(card_pressed.emit.bind(instance))
	view.position = from - global_position - view.pivot_offset
	view.scale = SMALL
	views[instance] = view
	_fan_out()


func present(instance: int) -> void:
	_move(views[instance], Vector2(size.x / 2, -130), 0.0, Vector2.ONE)


func release(instance: int, to: Vector2) -> void:
	var view: CardView = views[instance]
	views.erase(instance)
	view.mouse_filter = Control.MOUSE_FILTER_IGNORE
	_move(view, to - global_position, 0.4, SMALL).chain().tween_callback(view.queue_free)
	_moves.erase(view)
	_fan_out()


func _fan_out() -> void:
	var step: float = minf(SPACING, size.x / maxi(views.size(), 1))
	var offset: float = -(views.size() - 1) / 2.0
	for view: CardView in views.values():
		_move(view, size / 2 + Vector2(offset * step, offset * offset * 3), offset * 0.035, Vector2.ONE)
		offset += 1


func _move(view: CardView, centre: Vector2, angle: float, zoom: Vector2) -> Tween:
	if _moves.has(view):
		_moves[view].kill()
	var tween: Tween = view.create_tween().set_parallel().set_trans(Tween.TRANS_CUBIC).set_ease(Tween.EASE_OUT)
	tween.tween_property(view, "position", centre - view.pivot_offset, 0.25)
	tween.tween_property(view, "rotation", angle, 0.25)
	tween.tween_property(view, "scale", zoom, 0.25)
	_moves[view] = tween
	return tween
