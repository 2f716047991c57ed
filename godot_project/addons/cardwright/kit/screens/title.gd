extends CombatScreen
## The first screen. If the content cannot be played, it says why.

const MOST_PROBLEMS: int = 4

var _is_replacing: bool = false

@onready var _largest_name: int = %Name.get_theme_font_size(&"font_size")


func _ready() -> void:
	%Continue.pressed.connect(game.continue_run)
	%NewRun.pressed.connect(_start_run)
	%Run.pressed.connect(_choose_next_run)
	%Difficulty.pressed.connect(_choose_next_difficulty)
	%Code.text_changed.connect(_read_code)
	%Profile.pressed.connect(game.open_dialog.bind(&"profile"))
	%Mods.pressed.connect(game.open_dialog.bind(&"mods"))
	%Compendium.pressed.connect(game.open_dialog.bind(&"compendium"))
	%Help.pressed.connect(game.open_dialog.bind(&"help"))
	%Language.pressed.connect(game.settings.next_language)
	%Quit.pressed.connect(get_tree().quit)
	%Quit.visible = not OS.has_feature("web")
	game.career.shared = {}


func refresh() -> void:
	var game_name: String = ProjectSettings.get_setting("application/config/name", "")
	_write_name(tr(game_name if game.title.is_empty() else game.title))
	%Story.text = tr(game.story)
	%Continue.visible = play.has_save()
	%NewRun.text = tr("Replace the saved run?") if _is_replacing else tr("New run")
	%NewRun.theme_type_variation = &"" if %Continue.visible else &"ChosenButton"
	%Language.text = game.settings.get_language_name()
	%Language.visible = game.settings.get_languages().size() > 1
	var shared: Dictionary = game.career.shared
	var run: CombatRunOutline = game.career.get_run(game.content, shared.get("run", game.get_run_id()))
	%NewRun.disabled = run == null or not run.locked_by.is_empty() or (shared.is_empty() and not %Code.text.is_empty())
	%Compendium.disabled = run == null
	%Profile.disabled = run == null
	%Mods.visible = not game.get_mod_paths().is_empty()
	%Problems.visible = run == null
	%Setup.visible = run != null
	if run == null:
		%ProblemText.text = describe_problems(game)
	else:
		_show_run(run, shared)


func get_scenery() -> Texture2D:
	return get_theme_scenery(&"title")


func _show_run(run: CombatRunOutline, shared: Dictionary) -> void:
	%Hero.texture = CombatArt.of_entity(game.content.describe_entity(run.player), true)
	%Hero.modulate = Color.WHITE if run.locked_by.is_empty() else Color.BLACK
	%Run.visible = game.run_id.is_empty() and game.deck == null and game.content.get_ids(&"runs").size() > 1
	%Run.text = "‹ %s ›" % run.name
	%About.text = run.description
	for unlock: CombatUnlock in game.career.profile.get_unlocks(game.content):
		if unlock.id in run.locked_by:
			%About.text = ("%s %s" % [tr("Locked."), unlock.description]).strip_edges()
	var level: int = (
		mini(game.career.difficulty, run.max_difficulty) if shared.is_empty() else shared.options.difficulty
	)
	level = mini(level, run.difficulties.size())
	var hardship: CombatStatus = (
		null if level == 0 else game.content.describe_status(run.difficulties[level - 1], &"modifier")
	)
	%Difficulty.visible = not run.difficulties.is_empty() and run.locked_by.is_empty()
	%Difficulty.text = "‹ %s ›" % (tr("Usual difficulty") if level == 0 else "%d · %s" % [level, hardship.name])
	%Hardship.text = "" if hardship == null else hardship.description
	if run.max_difficulty == 0 and shared.is_empty() and %Difficulty.visible:
		%Hardship.text = tr("Win to open the next difficulty.")
	%Run.disabled = not shared.is_empty()
	%Difficulty.disabled = not shared.is_empty() or run.max_difficulty == 0
	%Code.placeholder_text = tr("A friend's code")
	%CodeNote.text = tr("That is not a code of this game.") if shared.is_empty() and not %Code.text.is_empty() else ""
	if not shared.get("is_exact", true):
		%CodeNote.text = tr("It is from another version or other mods, so the run may differ.")
	for label: Label in [%About, %Hardship, %CodeNote]:
		label.visible = not label.text.is_empty()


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
	var ids: PackedStringArray = game.content.get_ids(&"runs")
	game.career.run_id = ids[(ids.find(game.get_run_id()) + 1) % ids.size()]
	refresh()


func _choose_next_difficulty() -> void:
	var highest: int = game.career.get_run(game.content, game.get_run_id()).max_difficulty
	game.career.difficulty = (mini(game.career.difficulty, highest) + 1) % (highest + 1)
	refresh()


func _read_code(code: String) -> void:
	var shared: Dictionary = game.content.read_share_code(code)
	var is_fixed: bool = not game.run_id.is_empty() or game.deck != null
	game.career.shared = {} if is_fixed and shared.get("run", "") != game.get_run_id() else shared
	refresh()


## This is for whoever makes the game, so it is not translated.
static func describe_problems(shown: CombatGame) -> String:
	if shown.content_path.is_empty():
		return "Set the game's Content Path to the folder of a package."
	if shown.content.is_valid():
		return "%s has no run %s." % [shown.content_path, shown.get_run_id()]
	var errors: Array = shown.content.get_problems().filter(
		func(found: Dictionary) -> bool: return found.severity == "error"
	)
	var lines: Array = errors.slice(0, MOST_PROBLEMS).map(
		func(found: Dictionary) -> String: return "%s\n%s, line %d" % [found.message, found.file, maxi(found.line, 1)]
	)
	return "\n\n".join(["The content has errors. The editor's Content panel lists them all."] + lines)
