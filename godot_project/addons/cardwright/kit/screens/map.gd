extends CombatScreen
## The run's course, and the ways on from here.

## More ways than this make the tiles narrow.
const WIDE_TILES: int = 3


func _ready() -> void:
	%EditDeck.pressed.connect(game.open_dialog.bind(&"deck"))
	%Route.chosen.connect(func(option: int) -> void: give({"type": "advance", "option": option}))


func refresh() -> void:
	# During a choice the course lists only the way taken, and the others would vanish as the question fades in.
	if play.session.get_pending_choice() != null and %Options.get_child_count() > 0:
		return
	_show_ways(true)
	var course: CombatCourse = play.session.get_course()
	var ways: Array[Dictionary] = play.get_ways()
	var place: String = ""
	if course != null:
		%Route.show_course(course, get_stop(course), _describe)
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
	var look: Dictionary = _describe(way)
	if way.get("is_free_move", false):
		look.words = ("%s\n%s" % [look.words, tr("It lies off your path.")]).strip_edges()
	var tile: Tile = make_tile(look.name, look.words, look.pictures, width)
	tile.notes = look.notes
	tile.is_dimmed = Lore.is_lasting(way.refusal)
	tile.pressed.connect(give.bind(way.command))
	tile.focus_entered.connect(%Route.set.bind(&"pointed", way.get("position", -1)))
	tile.focus_exited.connect(%Route.set.bind(&"pointed", -1))
	return tile


## The `name`, `words`, `pictures`, main `picture` and tooltip `notes` of a way: its own, or those of what it holds.
func _describe(way: Dictionary) -> Dictionary:
	var notes: Array[Dictionary] = []
	var look: Dictionary = {"name": tr("Move on"), "words": "", "pictures": [_icon("signpost")], "notes": notes}
	if way.kind == "encounter":
		look.merge(_describe_fight(way.id), true)
	elif way.kind == "action":
		var action: CombatAction = play.session.get_action(way.id)
		look.words = action.description.text
		look.pictures = [CombatArt.of_action(action, self)]
		look.notes = Lore.glossary(action)
	elif way.kind != "pass":
		look.name = tr("Unknown")
		look.pictures = [_icon("eye")]
	elif way.name.is_empty():
		look.words = tr("There is nothing for you here.")
	look.name = look.name if way.name.is_empty() else way.name
	look.words = look.words if way.get("description") == null else way.description
	var own: Texture2D = null if way.get("art") == null else CombatArt.load_texture(way.art)
	look.pictures = look.pictures if own == null else [own]
	look.picture = look.pictures[-1]
	return look


func _describe_fight(id: String) -> Dictionary:
	if id.is_empty():
		return {"name": tr("A fight"), "pictures": [_icon("sword")]}
	var encounter: CombatEncounterOutline = play.content.describe_encounter(id)
	var names: Array = encounter.enemies.map(func(enemy: CombatEntity) -> String: return enemy.name)
	var listed: Dictionary[String, bool] = {}
	for enemy: String in names:
		listed[enemy + (" ×%d" % names.count(enemy) if names.count(enemy) > 1 else "")] = true
	var words: String = ", ".join(listed.keys()) if encounter.description.is_empty() else encounter.description
	var figures: Array = encounter.enemies.map(CombatArt.of_entity)
	return {"words": words, "pictures": [_icon("cards")] if figures.is_empty() else figures}


func _icon(icon: String) -> Texture2D:
	return CombatArt.icon("", [icon], self)
