extends CombatScreen
## A page of a story, and its options.

const HintedButton := preload("../widgets/hinted_button.gd")


func refresh() -> void:
	# During a choice the course has turned the page already.
	if play.session.get_pending_choice() != null and %Options.get_child_count() > 0:
		return
	var story: CombatStory = play.get_story()
	%Heading.text = story.name
	%Text.text = story.text
	%Picture.texture = CombatArt.load_texture(story.art)
	%Picture.visible = %Picture.texture != null
	_clear(%Options)
	for way: Dictionary in play.get_ways():
		%Options.add_child(_make_option(way))


func _make_option(way: Dictionary) -> HintedButton:
	var button: HintedButton = HintedButton.new()
	var lines: PackedStringArray = [tr("Move on") if way.name.is_empty() else way.name]
	if way.kind == "action":
		var action: CombatAction = play.session.get_action(way.id)
		button.notes = Lore.glossary(action)
		lines.append(_describe(action, way.refusal))
	button.text = "\n".join(lines).strip_edges()
	button.alignment = HORIZONTAL_ALIGNMENT_LEFT
	button.autowrap_mode = TextServer.AUTOWRAP_WORD_SMART
	button.auto_translate_mode = AUTO_TRANSLATE_MODE_DISABLED
	button.modulate.a = 0.5 if Lore.is_lasting(way.refusal) else 1.0
	button.pressed.connect(give.bind(way.command))
	return button


func _describe(action: CombatAction, refusal: Dictionary) -> String:
	var parts: PackedStringArray = []
	if not action.costs.is_empty() and not action.costs[0].resources.is_empty():
		parts.append(tr("Pay {price}.").format({"price": Lore.word_amounts(action.costs[0].resources, play.content)}))
	parts.append(action.description.text)
	parts.append(Lore.word_refusal(refusal) if Lore.is_lasting(refusal) else "")
	return " ".join(parts).strip_edges()
