extends "screen.gd"
## The bar above every screen of a run: health, pearls, keepsakes, and the deck and menu buttons.

const Art := preload("../art/art.gd")
const Token := preload("../widgets/token.gd")

var _health: Dictionary = {}
var _keepsakes: Dictionary[String, Token] = {}


func _ready() -> void:
	%Deck.pressed.connect(_open_deck)
	%Menu.pressed.connect(opened.emit.bind(&"menu", &""))


func refresh() -> void:
	var player: CombatActor = play.get_player()
	_health = player.resources.health
	_write_health()
	%Pearls.text = "%d" % player.resources.pearls.current
	var course: CombatCourse = play.session.get_course()
	# The course has moved on by the time that a stop's last offer is open.
	var is_lingering: bool = not play.session.get_offers().is_empty() and course.stops[course.stop].taken < 0
	var figures: Dictionary = {"stop": course.stop + int(not is_lingering), "stops": course.stops.size()}
	%Place.text = tr("Stop {stop} of {stops}").format(figures)
	_clear(%Keepsakes)
	_keepsakes.clear()
	for status: CombatStatus in player.statuses:
		if status.store == &"relic":
			var token: Token = Token.new()
			token.icon = Lore.icon(status.metadata)
			token.notes = [{"title": status.name, "text": status.description}]
			token.notes.append_array(Lore.glossary(status))
			%Keepsakes.add_child(token)
			_keepsakes[status.id] = token


func animate(event: Dictionary) -> void:
	if event.type == "trigger_fired" and _keepsakes.has(event.cause.id):
		_flash(_keepsakes[event.cause.id], Color(2, 2, 2))
	elif event.type == "resource_changed" and event.actor == play.session.get_run().player:
		if event.resource == "health":
			_health[event.field] = event.after
			_write_health()
			_flash(%Health, Art.MOSS if event.after > event.before else Art.CORAL)
		elif event.resource == "pearls":
			_flash(%Pearls, Art.AMBER)


func _open_deck() -> void:
	opened.emit(&"deck" if play.session.check_deck_window().ok else &"pile", &"")


func _write_health() -> void:
	%Health.text = "%d / %d" % [_health.current, _health.maximum]


func _flash(control: Control, colour: Color) -> void:
	control.create_tween().tween_property(control, "modulate", Color.WHITE, 0.9).from(colour)
