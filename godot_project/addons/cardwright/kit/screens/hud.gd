extends CombatScreen
## The bar above every screen of a run: health, lasting resources, relics, potions, and the deck and menu buttons.

const HintedButton := preload("../widgets/hinted_button.gd")
const Token := preload("../widgets/token.gd")
const MOST_SLOTS: int = 10

## By resource.
var amounts: Dictionary[String, HintedButton] = {}
## The buttons of the heroes who do not lead, by id.
var party: Dictionary[String, HintedButton] = {}

var _pools: Dictionary = {}
var _relics: Dictionary[String, Token] = {}


func _ready() -> void:
	%Deck.pressed.connect(func() -> void: game.open_dialog(&"deck" if play.session.check_deck_window().ok else &"pile"))
	%Menu.pressed.connect(game.open_dialog.bind(&"menu"))


func refresh() -> void:
	var player: CombatActor = play.get_player()
	_pools = player.resources
	_clear(%Amounts)
	amounts.clear()
	for id: String in [play.roles.health] + play.roles.resources("lasting"):
		if _pools.has(id) and (id != play.roles.health or _needs_health()):
			_add_amount(play.content.describe_resource(id))
	_add_party(player)
	_clear(%Relics)
	_clear(%Slots)
	_relics.clear()
	var run: CombatRun = play.session.get_run()
	var levels: PackedStringArray = game.career.get_run(play.content, run.id).difficulties
	for status: CombatStatus in player.statuses:
		if (
			(status.store == &"relic" and status.slot.is_empty())
			or (status.store == &"modifier" and status.id in levels)
		):
			_add_relic(status, %Relics)
	for rule: String in run.slots:
		_fill_slots(rule, run.slots[rule], player.statuses)
	%Place.text = describe_place()


func animate(event: Dictionary) -> void:
	if event.type == "trigger_fired" and _relics.has(event.cause.id):
		_flash(_relics[event.cause.id], Color(2, 2, 2))
	elif event.type == "resource_changed" and amounts.has(event.resource):
		if event.actor == play.session.get_run().player:
			_pools[event.resource][event.field] = event.after
			_write_amount(event.resource)
			_flash(
				amounts[event.resource], get_theme_color(&"heal" if event.after > event.before else &"harm", &"Palette")
			)


## Every actor has health, but in a game without enemies it may never change.
func _needs_health() -> bool:
	var pool: Dictionary = _pools[play.roles.health]
	return play.roles.layout.has_enemies or pool.current != pool.maximum


func _add_amount(resource: CombatResource) -> void:
	var amount: HintedButton = HintedButton.new()
	amount.theme_type_variation = &"Amount"
	amount.icon = Lore.resource_icon(resource, self, "heart" if resource.id == play.roles.health else "coin")
	amount.notes = [{"title": resource.name, "text": ""}]
	amount.focus_mode = FOCUS_CLICK
	%Amounts.add_child(amount)
	amounts[resource.id] = amount
	_write_amount(resource.id)


## The bar is one hero's. Between fights, each of the others has a button that makes it the leader.
func _add_party(leader: CombatActor) -> void:
	party.clear()
	for id: String in play.session.get_run().heroes:
		if id == leader.id:
			continue
		var hero: CombatActor = play.session.get_actor(id)
		var command: Dictionary = {"type": "set_leader", "hero": id}
		var button: HintedButton = HintedButton.new()
		button.theme_type_variation = &"BarButton"
		button.auto_translate_mode = AUTO_TRANSLATE_MODE_DISABLED
		button.size_flags_vertical = SIZE_SHRINK_CENTER
		button.text = "%s  %s" % [hero.name, Lore.number(hero.resources.get(play.roles.health, {}).get("current", 0))]
		button.visible = not play.session.is_in_encounter()
		button.disabled = not play.session.check(command).ok
		button.notes = [{"title": hero.name, "text": "" if button.disabled else tr("Press to have this hero lead.")}]
		button.pressed.connect(give.bind(command))
		%Amounts.add_child(button)
		party[id] = button
	if not party.is_empty() and not amounts.is_empty():
		%Amounts.add_child(make_label(leader.name, &"Subheading"))
		%Amounts.get_child(-1).autowrap_mode = TextServer.AUTOWRAP_OFF
		%Amounts.move_child(%Amounts.get_child(-1), 0)


func _write_amount(id: String) -> void:
	amounts[id].text = Lore.number(_pools[id].current)
	if id == play.roles.health:
		amounts[id].text += " / " + Lore.number(_pools[id].maximum)


func _add_relic(relic: CombatStatus, shelf: Container) -> Token:
	var token: Token = Token.new()
	token.icon = CombatArt.of_status(relic, self)
	token.notes = Lore.notes(relic)
	shelf.add_child(token)
	_relics[relic.id] = token
	return token


## A token for each stack, and a ring for each slot that is empty.
func _fill_slots(rule: String, count: int, relics: Array) -> void:
	var end: int = %Slots.get_child_count() + mini(count, MOST_SLOTS)
	for relic: CombatStatus in relics.filter(func(own: CombatStatus) -> bool: return own.slot == rule):
		for _stack: int in mini(relic.stacks, MOST_SLOTS):
			_add_relic(relic, %Slots).pressed.connect(_ask_about.bind(relic))
	while %Slots.get_child_count() < end:
		var ring: Control = Control.new()
		ring.custom_minimum_size = Vector2(40, 40)
		ring.draw.connect(
			ring.draw_circle.bind(Vector2(20, 20), 13, get_theme_color(&"stone_edge", &"Palette"), false, 1.5, true)
		)
		%Slots.add_child(ring)


func _ask_about(relic: CombatStatus) -> void:
	if play.events.is_playing() or play.session.get_pending_choice() != null:
		return
	var question: Question = Question.new()
	question.prompt = relic.name
	question.detail = relic.description
	for id: String in relic.abilities:
		var action: CombatAction = play.session.get_action(id)
		if action.refusal.is_empty():
			question.add_option(
				tr("Use") if relic.abilities.size() == 1 else action.name, {"type": "use_action", "action": id}
			)
		else:
			question.detail += "\n" + Lore.word_refusal(action.refusal)
	question.add_option(tr("Throw away"), {"type": "discard_relic", "relic": relic.id})
	game.open_dialog(&"choice", question)


func _flash(control: Control, colour: Color) -> void:
	control.create_tween().tween_property(control, "modulate", Color.WHITE, 0.9).from(colour)
