extends CombatScreen
## The first screen. If the content cannot be played, it says why.

const MOST_PROBLEMS: int = 4

var _is_replacing: bool = false

@onready var _largest_name: int = %Name.get_theme_font_size(&"font_size")


func _ready() -> void:
	%Continue.pressed.connect(game.continue_run)
	%NewRun.pressed.connect(_start_run)
	%Run.pressed.connect(_choose_next_run)
	%Compendium.pressed.connect(game.open_dialog.bind(&"compendium"))
	%Help.pressed.connect(game.open_dialog.bind(&"help"))
	%Language.pressed.connect(game.settings.next_language)
	%Quit.pressed.connect(get_tree().quit)
	%Quit.visible = not OS.has_feature("web")


func refresh() -> void:
	var game_name: String = ProjectSettings.get_setting("application/config/name", "")
	_write_name(tr(game_name if game.title.is_empty() else game.title))
	%Story.text = tr(game.story)
	%Continue.visible = play.has_save()
	%NewRun.text = tr("Replace the saved run?") if _is_replacing else tr("New run")
	%NewRun.theme_type_variation = &"" if %Continue.visible else &"ChosenButton"
	%Language.text = game.settings.get_language_name()
	%Language.visible = game.settings.get_languages().size() > 1
	var run: Dictionary = game.content.get_definition(&"runs", game.get_run_id()) if game.content.is_valid() else {}
	%NewRun.disabled = run.is_empty()
	%Compendium.disabled = run.is_empty()
	%Problems.visible = run.is_empty()
	%Run.visible = game.run_id.is_empty() and game.deck == null and game.content.get_ids(&"runs").size() > 1
	if run.is_empty():
		%ProblemText.text = _describe_problems()
	else:
		%Run.text = "‹ %s ›" % tr(run.get("displayName", game.get_run_id()))
		%Hero.texture = CombatArt.of_entity(game.content.describe_entity(run.playerId), true)


func get_scenery() -> Texture2D:
	return get_theme_scenery(&"title")


## A long name is made smaller, to stay on one line.
func _write_name(words: String) -> void:
	var label: Label = %Name
	label.text = words
	var font_size: int = _largest_name
	var width: float = label.get_theme_font(&"font").get_string_size(words, HORIZONTAL_ALIGNMENT_LEFT, -1, font_size).x
	label.add_theme_font_size_override(&"font_size", int(font_size * minf(1, (label.size.x - 20) / maxf(width, 1))))


## A saved run is given up only at the second press.
func _start_run() -> void:
	if _is_replacing or not play.has_save():
		game.start_run()
	else:
		_is_replacing = true
		refresh()


func _choose_next_run() -> void:
	play.run_choice += 1
	refresh()


## This is for whoever makes the game, so it is not translated.
func _describe_problems() -> String:
	if game.content_path.is_empty():
		return "Set the game's Content Path to the folder of a package."
	if game.content.is_valid():
		return "%s has no run %s." % [game.content_path, game.get_run_id()]
	var errors: Array = game.content.get_problems().filter(
		func(found: Dictionary) -> bool: return found.severity == "error"
	)
	var lines: Array = errors.slice(0, MOST_PROBLEMS).map(
		func(found: Dictionary) -> String: return "%s\n%s, line %d" % [found.message, found.file, maxi(found.line, 1)]
	)
	return "\n\n".join(["The content has errors. The editor's Content panel lists them all."] + lines)
