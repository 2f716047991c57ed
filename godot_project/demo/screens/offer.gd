extends "screen.gd"
## A reward or a shop: the first open offer.

const Tile := preload("../widgets/tile.gd")
const CARD_SCENE: PackedScene = preload("../widgets/card.tscn")
const TILE_SCENE: PackedScene = preload("../widgets/tile.tscn")
const SLOT_SCENE: PackedScene = preload("offer_slot.tscn")

var _offer: CombatOffer


func _ready() -> void:
	%Leave.pressed.connect(func() -> void: _command({"type": "dismiss", "offer": _offer.id}))


func refresh() -> void:
	_offer = play.session.get_offers()[0]
	# Each offer has the id of the action that opens it.
	var action: CombatAction = play.session.get_action(_offer.id)
	%Heading.text = action.name
	%Detail.text = action.description.text
	if _offer.items.any(func(item: CombatOfferItem) -> bool: return item.is_claimed and item.price.is_empty()):
		%Detail.text = tr("You may take {count} more.").format({"count": _offer.picks_left})
	_clear(%Items)
	for index: int in _offer.items.size():
		var item: CombatOfferItem = _offer.items[index]
		var slot: Control = SLOT_SCENE.instantiate()
		%Items.add_child(slot)
		var view: BaseButton = _add_view(item, slot.get_node("Item"))
		view.set(&"is_dimmed", Lore.is_lasting(item.refusal))
		view.pressed.connect(_command.bind({"type": "claim", "offer": _offer.id, "item": index}))
		slot.get_node("Price").visible = not item.price.is_empty()
		slot.get_node("Price/Amount").text = "%d" % item.price.get("pearls", 0)
		if item.is_claimed:
			slot.modulate.a = 0.0
			slot.mouse_behavior_recursive = MOUSE_BEHAVIOR_DISABLED
			view.focus_mode = FOCUS_NONE


func animate(event: Dictionary) -> void:
	if event.type == "offer_claimed":
		var slot: Control = %Items.get_child(event.item)
		var tween: Tween = create_tween().set_parallel().set_trans(Tween.TRANS_QUAD).set_ease(Tween.EASE_IN)
		tween.tween_property(slot, "position:y", -160.0, 0.22)
		tween.tween_property(slot, "modulate:a", 0.0, 0.22)
		await tween.finished


func _add_view(item: CombatOfferItem, holder: Control) -> BaseButton:
	if item.kind == &"card":
		var view: CombatCardView = CARD_SCENE.instantiate()
		view.card = Lore.content.describe_card(item.id)
		view.focus_zoom = 1.12
		holder.add_child(view)
		return view
	var relic: CombatStatus = Lore.content.describe_status(item.id, &"relic")
	var tile: Tile = TILE_SCENE.instantiate()
	holder.add_child(tile)
	tile.custom_minimum_size.x = 210
	tile.fill(relic.name, relic.description, [Lore.icon(relic.metadata)])
	tile.notes = Lore.glossary(relic)
	return tile
