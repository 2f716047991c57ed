extends CombatScreen
## A reward or a shop: the first open offer. During a fight it is a dialog, whose subject is the offer's id.

const TILE_WIDTH: float = 210.0
## More items than this stand closer together, in narrower tiles.
const ROOMY_ITEMS: int = 5
const NARROW_TILE_WIDTH: float = 180.0

var _offer: CombatOffer
var _is_selling: bool = false


func _ready() -> void:
	%Leave.pressed.connect(_leave)
	%Sell.pressed.connect(_turn_counter)
	%Veil.visible = subject != null
	%Veil.color = Color(get_theme_color(&"veil", &"Palette"), %Veil.color.a)
	set_process_shortcut_input(subject != null)


func _shortcut_input(_event: InputEvent) -> void:
	accept_event()


func refresh() -> void:
	var offers: Array = play.session.get_offers().filter(
		func(own: CombatOffer) -> bool: return subject in [null, own.id]
	)
	if offers.is_empty():
		return
	_offer = offers[0]
	_is_selling = _is_selling and not _offer.sales.is_empty()
	var is_shop: bool = _offer.items.any(func(item: CombatOfferItem) -> bool: return not item.price.is_empty())
	%Heading.text = tr("For sale") if is_shop else tr("Your reward")
	%Detail.text = ""
	if not _offer.action.is_empty():
		var action: CombatAction = play.session.get_action(_offer.action)
		%Heading.text = action.name
		%Detail.text = action.description.text
	if _is_selling:
		%Detail.text = tr("Pick something to sell.")
	elif not is_shop and _offer.items.any(func(item: CombatOfferItem) -> bool: return item.is_claimed):
		%Detail.text = tr("You may take {count} more.").format({"count": _offer.picks_left})
	%Leave.text = tr("Move on") if subject == null else tr("Close")
	%Sell.text = tr("Buy") if _is_selling else tr("Sell")
	%Sell.visible = not _offer.sales.is_empty()
	%Items.add_theme_constant_override(&"h_separation", 30 if _count() <= ROOMY_ITEMS else 16)
	%Items.fill(range(_count()), _make_sale if _is_selling else _make_item, true)


func animate(event: Dictionary) -> void:
	if event.type == "offer_claimed" and event.offer == _offer.id and event.item < %Items.get_child_count():
		var slot: Control = %Items.get_child(event.item)
		var tween: Tween = create_tween().set_parallel().set_trans(Tween.TRANS_QUAD).set_ease(Tween.EASE_IN)
		tween.tween_property(slot, "position:y", slot.position.y - 60, 0.22)
		tween.tween_property(slot, "modulate:a", 0.0, 0.22)
		await tween.finished


func _count() -> int:
	return _offer.sales.size() if _is_selling else _offer.items.size()


func _leave() -> void:
	if subject == null:
		give({"type": "dismiss", "offer": _offer.id})
	else:
		game.close_dialog()


func _turn_counter() -> void:
	_is_selling = not _is_selling
	refresh()


## One that is taken leaves a gap, so that the others stay where they are.
func _make_item(index: int) -> Control:
	var item: CombatOfferItem = _offer.items[index]
	var view: BaseButton = _make_view(item.kind, item.id, 0)
	view.set(&"is_dimmed", Lore.is_lasting(item.refusal))
	var slot: Control = _make_slot(view, item.price, {"type": "claim", "offer": _offer.id, "item": index})
	if item.is_on_sale:
		var notice: Label = make_label(tr("On sale"), &"Warning")
		notice.autowrap_mode = TextServer.AUTOWRAP_OFF
		slot.get_child(-1).add_child(notice)
	if item.is_claimed:
		slot.modulate.a = 0.0
		view.mouse_filter = MOUSE_FILTER_IGNORE
		view.focus_mode = FOCUS_NONE
	return slot


func _make_sale(index: int) -> Control:
	var sale: CombatSale = _offer.sales[index]
	var ware: Dictionary = {"card": sale.card} if sale.kind == &"card" else {"relic": sale.id}
	return _make_slot(
		_make_view(sale.kind, sale.id, sale.card), sale.price, ware.merged({"type": "sell", "offer": _offer.id})
	)


## A view above its price.
func _make_slot(view: BaseButton, price: Dictionary, command: Dictionary) -> Control:
	var slot: VBoxContainer = VBoxContainer.new()
	slot.add_theme_constant_override(&"separation", 16)
	view.pressed.connect(give.bind(command))
	view.mouse_filter = MOUSE_FILTER_PASS
	slot.add_child(view)
	if not price.is_empty():
		slot.add_child(_make_price(price))
	return slot


## `instance` is 0 unless it is a card that the player owns.
func _make_view(kind: StringName, id: StringName, instance: int) -> BaseButton:
	if kind == &"card":
		var view: CombatCardView = make_card(
			play.session.get_card(instance) if instance else play.content.describe_card(id)
		)
		view.focus_zoom = 1.12
		return view
	var is_action: bool = kind == &"action"
	var thing: RefCounted = play.session.get_action(id) if is_action else play.content.describe_status(id, kind)
	var picture: Texture2D = CombatArt.of_action(thing, self) if is_action else CombatArt.of_status(thing, self)
	var width: float = TILE_WIDTH if _count() <= ROOMY_ITEMS else NARROW_TILE_WIDTH
	var tile: Tile = make_tile(thing.name, Lore.notes(thing)[0].text, [picture], width)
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
