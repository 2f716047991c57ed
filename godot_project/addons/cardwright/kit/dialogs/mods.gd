extends "dialog.gd"
## Lists the mods that are installed, with what is wrong with each, and switches them on and off.

const MOST_PROBLEMS: int = 3


func refresh() -> void:
	_clear(%List)
	var mods: Dictionary = {}
	for mod: Dictionary in game.content.get_mods():
		mods[mod.path] = mod
	var conflicts: Array = game.content.get_problems().filter(
		func(problem: Dictionary) -> bool: return problem.code == "mod_conflict"
	)
	for path: String in game.get_mod_paths():
		var mod: Dictionary = mods.get(path, {})
		%List.add_child(_make_switch(path, mod))
		if not mod.get("description", "").is_empty():
			%List.add_child(make_label(mod.description, &"Detail"))
		var own: Array = conflicts.filter(
			func(problem: Dictionary) -> bool: return problem.file.begins_with(path + "/")
		)
		# These are for whoever makes the mod, so they are not translated.
		for problem: Dictionary in (mod.get("errors", []) + own).slice(0, MOST_PROBLEMS):
			var place: String = problem.file.trim_prefix(path + "/")
			%List.add_child(make_label("%s:%d: %s" % [place, maxi(problem.line, 1), problem.message], &"Warning"))


## `mod` is empty if it is switched off.
func _make_switch(path: String, mod: Dictionary) -> HintedButton:
	var button: HintedButton = HintedButton.new()
	var title: String = path.get_file() if mod.get("name", "").is_empty() else "%s %s" % [mod.name, mod.version]
	button.text = "%s · %s" % [title, tr("Off") if mod.is_empty() else tr("On") if mod.is_loaded else tr("Left out")]
	button.theme_type_variation = &"TickedButton" if mod.get("is_loaded", false) else &""
	button.alignment = HORIZONTAL_ALIGNMENT_LEFT
	button.clip_text = true
	button.auto_translate_mode = AUTO_TRANSLATE_MODE_DISABLED
	button.pressed.connect(_toggle.bind(path))
	return button


func _toggle(path: String) -> void:
	game.settings.toggle_mod(path)
	game.open_content()
	game.screen.refresh()
	refresh()
