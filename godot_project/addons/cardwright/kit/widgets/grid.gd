extends HFlowContainer
## Rows of views. It makes only a few in each frame, so that a long list never holds the game up.

## In microseconds.
const TIME_IN_A_FRAME: int = 6000

var _keys: Array = []
var _views: Dictionary = {}
var _make: Callable
var _next: int = 0


func _process(_delta: float) -> void:
	var deadline: int = Time.get_ticks_usec() + TIME_IN_A_FRAME
	while is_filling() and Time.get_ticks_usec() < deadline:
		var key: Variant = _keys[_next]
		if not _views.has(key):
			_views[key] = _make.call(key)
			# A finger must be able to scroll the list by any view in it.
			_views[key].mouse_filter = MOUSE_FILTER_PASS
			add_child(_views[key])
		move_child(_views[key], _next)
		_next += 1


## Shows a view for each key, which `make` gives. Those that it has already are kept, unless `is_renewed`.
func fill(keys: Array, make: Callable, is_renewed: bool = false) -> void:
	for key: Variant in _views.keys():
		if is_renewed or key not in keys:
			remove_child(_views[key])
			_views[key].queue_free()
			_views.erase(key)
	_keys = keys
	_make = make
	_next = 0
	_process(0.0)


func is_filling() -> bool:
	return _next < _keys.size()
