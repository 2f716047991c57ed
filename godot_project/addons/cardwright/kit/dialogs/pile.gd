extends "dialog.gd"
## Shows the [CombatZone] that is its subject or, without one, all of the player's cards.


func refresh() -> void:
	_clear(%Sections)
	var is_empty: bool = true
	var sections: Dictionary[String, Array] = {}
	if subject == null:
		%Heading.text = tr("Your deck")
		sections = _sort_deck()
	else:
		var zone: CombatZone = subject
		%Heading.text = play.roles.get_zone_name(zone.id)
		if zone.shows_contents and not zone.shows_order and zone.id in play.roles.zones("draw"):
			%Heading.text = tr("{name}, in no order").format({"name": %Heading.text})
		%Empty.text = tr("There are no cards here.") if zone.count == 0 else tr("These cards lie face down.")
		sections[""] = _instances(zone)
	for zone: String in sections:
		if not sections[zone].is_empty():
			is_empty = false
			var grid: Grid = _add_section(%Sections)
			grid.alignment = FlowContainer.ALIGNMENT_CENTER
			grid.fill(sections[zone], _make_entry)
			if not zone.is_empty():
				_name_section(grid, play.roles.get_zone_name(zone))
	%Empty.visible = is_empty
	%Scroll.visible = not is_empty


## The instances of each zone on the table and then, under an empty id, the rest, oldest first.
func _sort_deck() -> Dictionary[String, Array]:
	var sections: Dictionary[String, Array] = {}
	var rest: Array = []
	for zone: CombatZone in play.session.get_zones():
		if zone.id in play.roles.zones("table"):
			sections.get_or_add(zone.id, []).append_array(_instances(zone))
		elif zone.owner in [&"", play.session.get_run().player]:
			rest += _instances(zone)
	if play.session.is_in_encounter() and not play.session.get_encounter().deck_composition.is_empty():
		var dealt: Array = play.session.get_encounter().deck_composition.active_card_ids
		rest = rest.filter(func(instance: int) -> bool: return instance in dealt)
	rest.sort()
	sections[""] = rest
	return sections


func _make_entry(instance: int) -> CombatCardView:
	var view: CombatCardView = make_card(play.sight.get_card(instance))
	if play.session != null:
		view.pressed.connect(ask_about_card.bind(instance))
	return view
