extends "../screens/screen.gd"
## Lies over a screen, and keeps the mouse and all shortcuts from it. Its scene has a `%Close` button.

signal closed

const CARD_SCENE: PackedScene = preload("../widgets/card.tscn")

## What it is about, for a dialog that can be about several things.
var subject: StringName


func _ready() -> void:
	%Close.pressed.connect(_close)


func _shortcut_input(_event: InputEvent) -> void:
	accept_event()


func _close() -> void:
	closed.emit()


func _add_card(card: CombatCard, container: Container) -> CombatCardView:
	var view: CombatCardView = CARD_SCENE.instantiate()
	view.card = card
	container.add_child(view)
	return view
