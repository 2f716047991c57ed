extends "screen.gd"
## Asks which lamp, which is a deck module, to set out with.

const Card := preload("../widgets/card.gd")
const Tile := preload("../widgets/tile.gd")
const CARD_SCENE: PackedScene = preload("../widgets/card.tscn")
const TILE_SCENE: PackedScene = preload("../widgets/tile.tscn")
const GROUP: StringName = &"lamp"


func _ready() -> void:
	%Back.pressed.connect(went.emit.bind(&"title"))


func refresh() -> void:
	%Warning.visible = play.has_save()
	_clear(%Lamps)
	_clear(%Cards)
	for module: Dictionary in play.session.get_loadout().get_group(GROUP).modules:
		var tile: Tile = TILE_SCENE.instantiate()
		%Lamps.add_child(tile)
		tile.custom_minimum_size.x = 504
		tile.fill(module.name, module.description, [Lore.icon(module.metadata)])
		tile.pressed.connect(_choose.bind(module.id))
		var row: HBoxContainer = HBoxContainer.new()
		%Cards.add_child(row)
		var starting: Array = Lore.content.get_definition(&"deck-modules", module.id).startingCardIds
		for id: String in module.cards:
			var view: Card = CARD_SCENE.instantiate()
			view.copies = starting.count(id)
			view.card = Lore.content.describe_card(id)
			row.add_child(view)


func _choose(module: String) -> void:
	# Choosing the lamp that is already held emits no event, so nothing else would move the game on.
	if play.submit({"type": "edit_deck", "group": GROUP, "module": module}) and not play.events.is_playing():
		went.emit(&"on")
