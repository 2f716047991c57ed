extends CombatScreen
## A reward or a shop: the first open offer.

const TILE_WIDTH: float = 210.0

var _offer: CombatOffer


func _ready() -> void:
	%Leave.pressed.connect(func() -> void: give({"type": "dismiss", "offer": _offer.id}))


func refresh() -> void:
	_offer = play.session.get_offers()[0]
	var is_shop: bool = _offer.items.any(func(item: CombatOfferItem) -> bool: return not item.price.is_empty())
	%Heading.text = tr("For sale") if is_shop else tr("Your reward")
	%Detail.text = ""
	if not _offer.action.is_empty():
		var action: CombatAction = play.session.get_action(_offer.action)
		%Heading.text = action.name
		%Detail.text = action.description.text
	if not is_shop and _offer.items.any(func(item: CombatOfferItem) -> bool: return item.is_claimed):
		%Detail.text = tr("You may take {count} more.").format({"count": _offer.picks_left})
	%Items.fill(range(_offer.items.size()), _make_slot, true)


func animate(event: Dictionary) -> void:
	if event.type == "offer_claimed" and event.offer == _offer.id and event.item < %Items.get_child_count():
		var slot: Control = %Items.get_child(event.item)
		var tween: Tween = create_tween().set_parallel().set_trans(Tween.TRANS_QUAD).set_ease(Tween.EASE_IN)
		tween.tween_property(slot, "position:y", slot.position.y - 60, 0.22)
		tween.tween_property(slot, "modulate:a", 0.0, 0.22)
		await tween.finished


## An item above its price. One that is taken leaves a gap, so that the others stay where they are.
func _make_slot(index: int) -> Control:
	var item: CombatOfferItem = _offer.items[index]
	var slot: VBoxContainer = VBoxContainer.new()
	slot.add_theme_constant_override(&"separation", 16)
	var view: BaseButton = _make_view(item)
	view.set(&"is_dimmed", Lore.is_lasting(item.refusal))
	view.pressed.connect(give.bind({"type": "claim", "offer": _offer.id, "item": index}))
	view.mouse_filter = MOUSE_FILTER_IGNORE if item.is_claimed else MOUSE_FILTER_PASS
	slot.add_child(view)
	if not item.price.is_empty():
		slot.add_child(_make_price(item.price))
	if item.is_claimed:
		slot.modulate.a = 0.0
		view.focus_mode = FOCUS_NONE
	return slot


func _make_view(item: CombatOfferItem) -> BaseButton:
	if item.kind == &"card":
		var view: CombatCardView = make_card(play.content.describe_card(item.id))
		view.focus_zoom = 1.12
		return view
	var is_action: bool = item.kind == &"action"
	var thing: RefCounted = (
		play.session.get_action(item.id) if is_action else play.content.describe_status(item.id, item.kind)
	)
	var picture: Texture2D = CombatArt.of_action(thing, self) if is_action else CombatArt.of_status(thing, self)
	var tile: Tile = make_tile(item.name, Lore.notes(thing)[0].text, [picture], TILE_WIDTH)
	tile.notes = Lore.glossary(thing)
	return tile


func _make_price(price: Dictionary) -> Control:
	var row: HBoxContainer = HBoxContainer.new()
	row.alignment = BoxContainer.ALIGNMENT_CENTER
	for id: String in price:
		var amount: Button = Button.new()
		amount.theme_type_variation = &"Amount"
		amount.icon = Lore.resource_icon(play.content.describe_resource(id), self, "coin")
		amount.text = Lore.number(price[id])
		amount.focus_mode = FOCUS_NONE
		amount.mouse_filter = MOUSE_FILTER_IGNORE
		row.add_child(amount)
	return row
