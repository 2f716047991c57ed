extends CombatScreen
## Asks which deck module to set out with.

const WIDEST: float = 504.0


func _ready() -> void:
	%Back.pressed.connect(game.show_title)


func refresh() -> void:
	var group: DeckGroup = play.get_module_group()
	%Heading.text = tr("Choose: {name}").format({"name": group.name})
	%Warning.visible = play.has_save()
	_clear(%Modules)
	_clear(%Cards)
	var count: int = group.modules.size()
	var gap: float = 56.0 if count < 3 else 12.0
	var width: float = minf(WIDEST, (%Modules.size.x - gap * (count - 1)) / count)
	for row: Control in [%Modules, %Cards]:
		row.add_theme_constant_override(&"separation", int(gap))
	for module: Dictionary in group.modules:
		var picture: Texture2D = CombatArt.icon(module.art if module.art else "", [module.id, "cards"], self)
		var tile: Tile = make_tile(module.name, module.description if module.description else "", [picture], width)
		%Modules.add_child(tile)
		tile.pressed.connect(give.bind({"type": "edit_deck", "group": group.id, "module": module.id}))
		_show_cards(play.content.get_definition(&"deck-modules", module.id).startingCardIds, width)


func _show_cards(ids: Array, width: float) -> void:
	var row: CombatHandView = CombatHandView.new()
	row.card_scene = game.get_scene(&"card")
	row.spread = 0.0
	row.gap = 12.0
	row.focus_zoom = 1.06
	row.focus_lift = 0.0
	row.custom_minimum_size = Vector2(width, 220)
	%Cards.add_child(row)
	for index: int in ids.size():
		if ids.find(ids[index]) == index:
			row.add_card(index, play.content.describe_card(ids[index]), %Cards.get_global_rect().get_center())
			row.views[index].set(&"copies", ids.count(ids[index]))
