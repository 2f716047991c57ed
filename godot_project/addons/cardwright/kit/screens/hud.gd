extends CombatScreen
## The bar above every screen of a run: health, lasting resources, relics, and the deck and menu buttons.

const HintedButton := preload("../widgets/hinted_button.gd")
const Token := preload("../widgets/token.gd")

## By resource.
var amounts: Dictionary[String, HintedButton] = {}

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
	_clear(%Relics)
	_relics.clear()
	for status: CombatStatus in player.statuses:
		if status.store == &"relic":
			var token: Token = Token.new()
			token.icon = CombatArt.of_status(status, self)
			token.notes = Lore.notes(status)
			%Relics.add_child(token)
			_relics[status.id] = token
	%Place.text = _describe_place()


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


func _write_amount(id: String) -> void:
	amounts[id].text = Lore.number(_pools[id].current)
	if id == play.roles.health:
		amounts[id].text += " / " + Lore.number(_pools[id].maximum)


func _describe_place() -> String:
	var course: CombatCourse = play.session.get_course()
	if course == null:
		return ""
	# The course has moved on by the time that a stop's last offer is open.
	var has_moved_on: bool = course.is_complete or course.stops[course.stop].taken < 0
	var is_lingering: bool = has_moved_on and not play.session.get_offers().is_empty()
	var stop: int = clampi(course.stop + int(not is_lingering), 1, course.stops.size())
	return tr("Stop {stop} of {stops}").format({"stop": stop, "stops": course.stops.size()})


func _flash(control: Control, colour: Color) -> void:
	control.create_tween().tween_property(control, "modulate", Color.WHITE, 0.9).from(colour)
