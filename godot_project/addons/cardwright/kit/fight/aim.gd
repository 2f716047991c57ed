extends Control
## Aims a card or an ability: by dragging, by two clicks, or with the arrows and a confirmation.
##
## While it is active it takes all input, so nothing else needs to know.

## The player points at another target, or at none.
signal pointed(target: Control)
## The target is null for a card that takes none.
signal released(aimed: Control, target: Control)
signal cancelled

const Controls := preload("../controls.gd")

## The card view, piece or button that is being aimed; null while idle.
var source: Control

var _targets: Array = []
var _target: Control
var _is_dragging: bool = false
var _pointer: Vector2


## With no `targets`, the card follows the mouse and is played by dropping it above the hand.
func begin(aimed: Control, targets: Array, is_dragging: bool) -> void:
	source = aimed
	_targets = targets
	_is_dragging = is_dragging
	_pointer = aimed.get_global_rect().get_center() - Vector2(0, 150)
	_target = null
	source.set(&"is_held", true)
	mouse_filter = MOUSE_FILTER_STOP
	if not Controls.is_pointer():
		_point_at(targets[0])
	queue_redraw()


## Points with the mouse, at a global position.
func follow(pointer: Vector2) -> void:
	_pointer = pointer
	var under: Array = _targets.filter(func(view: Control) -> bool: return view.get_global_rect().has_point(pointer))
	_point_at(under.pop_back())
	queue_redraw()


func cancel() -> void:
	if source != null:
		_end()
		cancelled.emit()


func _process(_delta: float) -> void:
	if source is not CombatCardView:
		return
	# The mouse leaves the card, whose tip should stay.
	if not source.has_focus():
		source.grab_focus()
	if _targets.is_empty():
		source.face.position = source.get_global_transform().affine_inverse() * _pointer - source.face.size / 2


func _input(event: InputEvent) -> void:
	# A touch also comes as the mouse.
	if source == null or event is InputEventScreenTouch or event is InputEventScreenDrag:
		return
	if event is InputEventMouseMotion:
		follow(event.position)
	elif event is InputEventMouseButton:
		if event.button_index == MOUSE_BUTTON_RIGHT:
			cancel()
		elif event.button_index == MOUSE_BUTTON_LEFT and event.is_pressed() != _is_dragging:
			follow(event.position)
			_release()
		# The button that a drag began on must see it end.
		if not event.is_pressed():
			return
	elif event.is_action_pressed(&"ui_cancel"):
		cancel()
	elif event.is_action_pressed(&"ui_accept"):
		_release()
	elif not _targets.is_empty():
		_step(event)
	accept_event()


func _step(event: InputEvent) -> void:
	for action: StringName in [&"ui_left", &"ui_right"]:
		# A stick sends many events for one push.
		if (
			event.is_action_pressed(action)
			and (event is not InputEventJoypadMotion or Input.is_action_just_pressed(action))
		):
			_point_at(_targets[posmod(_targets.find(_target) + (1 if action == &"ui_right" else -1), _targets.size())])


func _point_at(target: Control) -> void:
	if target != _target:
		_target = target
		pointed.emit(target)
		queue_redraw()


func _release() -> void:
	var aimed: Control = source
	var is_above_hand: bool = _pointer.y < source.get_global_rect().position.y - 20
	if _target != null or (_targets.is_empty() and is_above_hand):
		_end()
		released.emit(aimed, _target)
	else:
		cancel()


func _end() -> void:
	source.set(&"is_held", false)
	if Controls.is_pointer():
		source.release_focus()
	source = null
	mouse_filter = MOUSE_FILTER_IGNORE
	queue_redraw()


## Outlines the target or, until there is one, all that could be.
func _draw() -> void:
	if source == null or _targets.is_empty():
		return
	var outline: StyleBox = get_theme_stylebox(&"panel", &"CombatActorHighlight")
	for target: Control in _targets if _target == null else [_target]:
		draw_style_box(outline, target.get_global_rect().grow_individual(-2, 4, -2, 2))
	var drawn: Control = source.face if source is CombatCardView else source
	_draw_arrow(drawn.get_global_transform() * Vector2(drawn.size.x / 2, -4))


func _draw_arrow(start: Vector2) -> void:
	var end: Vector2 = _pointer if Controls.is_pointer() or _target == null else _target.call(&"get_heart")
	if end.y > start.y and source is CombatCardView:
		return
	# It arches only as it goes sideways, or it would double back over a target that is straight above the card.
	var arch: float = minf(absf(end.x - start.x) / 250, 1)
	var bend: Vector2 = Vector2(lerpf(start.x, end.x, 0.2), lerpf((start.y + end.y) / 2, end.y - 70, arch))
	var colour: Color = get_theme_color(&"accent" if _target != null else &"paper", &"Palette")
	var ink: Color = get_theme_color(&"ink", &"Palette")
	for step: int in 16:
		var spot: Vector2 = start.bezier_interpolate(bend, bend, end, step / 16.0)
		draw_circle(spot, 5.5 + step * 0.2, ink, true, -1, true)
		draw_circle(spot, 3.5 + step * 0.2, colour, true, -1, true)
	draw_set_transform(end, (end - bend).angle())
	var head: PackedVector2Array = [
		Vector2(12, 0), Vector2(-20, 16), Vector2(-13, 0), Vector2(-20, -16), Vector2(12, 0)
	]
	draw_colored_polygon(head.slice(0, 4), colour)
	draw_polyline(head, ink, 2.0, true)
