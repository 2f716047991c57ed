extends CombatScreen
## The run's course, and the ways on from here.

## More ways than this make the tiles narrow.
const WIDE_TILES: int = 3


func _ready() -> void:
	%EditDeck.pressed.connect(game.open_dialog.bind(&"deck"))


func refresh() -> void:
	# During a choice the course lists only the way taken, and the others would vanish as the question fades in.
	if play.session.get_pending_choice() != null and %Options.get_child_count() > 0:
		return
	_show_ways(true)
	var course: CombatCourse = play.session.get_course()
	var ways: Array[Dictionary] = play.get_ways()
	var place: String = ""
	if course != null:
		%Route.show_course(play.session)
		place = "" if course.is_complete else course.stops[course.stop].name
	%Heading.text = tr("Choose your way") if place.is_empty() else place
	if ways.size() == 1 and place in ["", ways[0].name]:
		%Heading.text = tr("Up next")
	%EditDeck.visible = play.session.check_deck_window().ok
	var width: float = 310.0 if ways.size() <= WIDE_TILES else 210.0
	%Options.fill(range(ways.size()), func(index: int) -> Tile: return _make_way(ways[index], width), true)


func animate(event: Dictionary) -> void:
	var card: CombatCard = play.session.get_card(event.card.instance) if event.type == "card_changed" else null
	if card == null or event.change == "expired":
		return
	var view: CombatCardView = make_card(card)
	view.focus_mode = FOCUS_NONE
	add_child(view)
	view.pivot_offset = view.size / 2
	view.position = size / 2 - view.pivot_offset
	_show_ways(false)
	var tween: Tween = create_tween().set_trans(Tween.TRANS_BACK).set_ease(Tween.EASE_OUT)
	tween.tween_property(view, "scale", Vector2.ONE * 1.5, 0.3).from(Vector2.ONE * 0.6)
	await tween.tween_callback(view.queue_free).set_delay(0.7).finished


func _show_ways(are_shown: bool) -> void:
	%Heading.visible = are_shown
	%Options.visible = are_shown


func _make_way(way: Dictionary, width: float) -> Tile:
	var tile: Tile
	if way.kind == "encounter":
		tile = _make_fight(way, width)
	elif way.kind == "action":
		var action: CombatAction = play.session.get_action(way.id)
		tile = make_tile(way.name, action.description.text, [CombatArt.of_action(action, self)], width)
		tile.notes = Lore.glossary(action)
	else:
		var words: String = tr("There is nothing for you here.") if way.name.is_empty() else ""
		var signpost: Texture2D = CombatArt.icon("", ["signpost"], self)
		tile = make_tile(tr("Move on") if way.name.is_empty() else way.name, words, [signpost], width)
	tile.is_dimmed = Lore.is_lasting(way.refusal)
	tile.pressed.connect(give.bind(way.command))
	return tile


func _make_fight(way: Dictionary, width: float) -> Tile:
	if way.id.is_empty():
		var heading: String = tr("A fight") if way.name.is_empty() else way.name
		return make_tile(heading, "", [CombatArt.icon("", ["sword"], self)], width)
	var encounter: CombatEncounterOutline = play.content.describe_encounter(way.id)
	var names: Array = encounter.enemies.map(func(enemy: CombatEntity) -> String: return enemy.name)
	var listed: Dictionary[String, bool] = {}
	for enemy: String in names:
		listed[enemy + (" ×%d" % names.count(enemy) if names.count(enemy) > 1 else "")] = true
	var words: String = ", ".join(listed.keys()) if encounter.description.is_empty() else encounter.description
	var figures: Array = encounter.enemies.map(CombatArt.of_entity)
	return make_tile(way.name, words, [CombatArt.icon("", ["cards"], self)] if figures.is_empty() else figures, width)
