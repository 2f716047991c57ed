@icon("../icons/deck.svg")
class_name CombatHandView
extends Control
## Fans out card views across its own rectangle, and flies them in and out.

## A card has joined the hand. Connect to its button signals here.
signal card_added(view: CombatCardView)

const _FLIGHT: float = 0.28
const _FAR_ZOOM: float = 0.2

## A scene whose root is a [CombatCardView].
@export var card_scene: PackedScene = preload("card_view.tscn")
## The most that one card is turned against the next, in radians.
@export var spread: float = 0.028
## The room between cards while there is enough. Below zero they overlap.
@export var gap: float = -6.0
## How much a card of the hand grows with the focus.
@export var focus_zoom: float = 1.2
## How far it rises with the focus.
@export var focus_lift: float = 40.0

## By instance, from left to right.
var views: Dictionary[int, CombatCardView] = {}

var _moves: Dictionary[CombatCardView, Tween] = {}


func _ready() -> void:
	resized.connect(_fan)


## Flies a card in from a global position.
func add_card(instance: int, card: CombatCard, from: Vector2) -> void:
	var view: CombatCardView = card_scene.instantiate()
	view.card = card
	view.focus_zoom = focus_zoom
	view.focus_lift = focus_lift
	add_child(view)
	view.pivot_offset = view.size / 2
	view.position = _to_local(from) - view.pivot_offset
	view.scale = Vector2.ONE * _FAR_ZOOM
	views[instance] = view
	card_added.emit(view)
	_fan()


## Takes a card out of the fan and holds it at a global position, as while it is played.
func present_card(instance: int, at: Vector2) -> void:
	if views.has(instance):
		_retire(views[instance])
		_move(views[instance], _to_local(at), 0.0, 0.8)
		_fan()


## Flies a card out to a global position.
func remove_card(instance: int, to: Vector2) -> void:
	if not views.has(instance):
		return
	var view: CombatCardView = views[instance]
	views.erase(instance)
	_retire(view)
	var flight: Tween = _move(view, _to_local(to), 0.4, _FAR_ZOOM)
	flight.tween_property(view, "modulate:a", 0.0, _FLIGHT / 2).set_delay(_FLIGHT / 2)
	flight.finished.connect(view.queue_free)
	_moves.erase(view)
	_fan()


## Removes every card at once.
func clear() -> void:
	for view: CombatCardView in views.values():
		view.queue_free()
	views.clear()
	_moves.clear()


## Puts the cards in the order of these instances.
func sort(instances: Array) -> void:
	for instance: int in instances:
		var view: CombatCardView = views.get(instance)
		if views.erase(instance):
			views[instance] = view
			move_child(view, -1)
	_fan()


func _to_local(point: Vector2) -> Vector2:
	return get_global_transform().affine_inverse() * point


func _retire(view: CombatCardView) -> void:
	view.disabled = true
	view.focus_mode = FOCUS_NONE
	view.mouse_filter = MOUSE_FILTER_IGNORE
	view.is_held = false
	view.is_dimmed = false


func _fan() -> void:
	var fanned: Array = views.values().filter(func(view: CombatCardView) -> bool: return not view.disabled)
	var gaps: int = maxi(fanned.size() - 1, 1)
	for index: int in fanned.size():
		var view: CombatCardView = fanned[index]
		var offset: float = index - (fanned.size() - 1) / 2.0
		var step: float = minf(view.size.x + gap, (size.x - view.size.x) / gaps)
		var angle: float = offset * minf(spread, spread * 5 / gaps)
		_move(view, size / 2 + Vector2(offset * step, offset * step * angle / 2), angle, 1.0)
		view.focus_neighbor_left = view.get_path_to(fanned[index - 1])
		view.focus_neighbor_right = view.get_path_to(fanned[(index + 1) % fanned.size()])


func _move(view: CombatCardView, centre: Vector2, angle: float, zoom: float) -> Tween:
	if _moves.has(view):
		_moves[view].kill()
	var tween: Tween = view.create_tween().set_parallel().set_trans(Tween.TRANS_CUBIC).set_ease(Tween.EASE_OUT)
	tween.tween_property(view, "position", centre - view.pivot_offset, _FLIGHT)
	tween.tween_property(view, "rotation", angle, _FLIGHT)
	tween.tween_property(view, "scale", Vector2.ONE * zoom, _FLIGHT)
	_moves[view] = tween
	return tween
