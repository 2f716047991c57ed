extends "screen.gd"
## The causeway, and the ways on from here.

const Art := preload("../art/art.gd")
const Tile := preload("../widgets/tile.gd")
const TILE_SCENE: PackedScene = preload("../widgets/tile.tscn")


func _ready() -> void:
	%EditDeck.pressed.connect(opened.emit.bind(&"deck", &""))


func refresh() -> void:
	# During a choice the course lists only the way taken, and the others would vanish as the question fades in.
	if play.session.get_pending_choice() != null and %Options.get_child_count() > 0:
		return
	_show_ways(true)
	var course: CombatCourse = play.session.get_course()
	var stop: CombatStop = course.stops[course.stop]
	%Causeway.course = course
	%Heading.text = tr("Choose your way") if stop.name.is_empty() else stop.name
	_clear(%Options)
	for index: int in course.options.size():
		var tile: Tile = TILE_SCENE.instantiate()
		%Options.add_child(tile)
		_describe(course.options[index], tile)
		tile.pressed.connect(_command.bind({"type": "advance", "option": index}))


func animate(event: Dictionary) -> void:
	if event.type == "card_changed":
		var view: CombatCardView = %Improved
		view.card = play.session.get_card(event.card.instance)
		view.show()
		_show_ways(false)
		var tween: Tween = create_tween().set_trans(Tween.TRANS_BACK).set_ease(Tween.EASE_OUT)
		tween.tween_property(view, "scale", Vector2.ONE * 1.5, 0.3).from(Vector2.ONE * 0.6)
		await tween.tween_callback(view.hide).set_delay(0.7).finished


func _show_ways(are_shown: bool) -> void:
	%Heading.visible = are_shown
	%Options.visible = are_shown


func _describe(option: CombatCourseOption, tile: Tile) -> void:
	tile.is_dimmed = Lore.is_lasting(option.refusal)
	match option.kind:
		&"encounter":
			var names: PackedStringArray = []
			var figures: Array[Texture2D] = []
			var enemies: Array = Lore.content.get_definition(&"encounters", option.id).enemies
			for entity: String in enemies:
				var words: String = tr(Lore.content.get_definition(&"entities", entity).displayName)
				words += " ×%d" % enemies.count(entity) if enemies.count(entity) > 1 else ""
				if words not in names:
					names.append(words)
				figures.append(Art.figure(entity))
			tile.fill(option.name, ", ".join(names), figures)
		&"action":
			var action: CombatAction = play.session.get_action(option.id)
			tile.fill(option.name, action.description.text, [Lore.icon(action.metadata)])
			tile.notes = Lore.glossary(action)
		_:
			tile.fill(tr("Move on"), tr("There is nothing for you here."), [Art.icon("boot")])
