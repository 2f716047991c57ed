extends RefCounted
## The player's profile, and what the player has chosen for the next run.

## The profile could not be read or written.
signal complained(words: String)

var profile: CombatProfile = CombatProfile.new()
## The run that the player has turned to. Empty for the first that is not locked.
var run_id: StringName
var difficulty: int = 0
## From [method CombatContent.read_share_code]. Unless it is empty, it decides the next run.
var shared: Dictionary = {}
## What the present run has unlocked.
var earned: Array[CombatUnlock] = []

var _path: String


## With no `path`, it is a new player's, and is not kept.
func open(path: String) -> void:
	_path = path
	profile = CombatProfile.new() if path.is_empty() else CombatProfile.load_file(path)
	if profile == null and CombatSession.get_open_error().begins_with("damaged_save"):
		profile = CombatProfile.load_file(path + ".bak")
		complained.emit(tr("Your progress was damaged, so an earlier copy was opened."))
	if profile == null:
		profile = CombatProfile.new()
		complained.emit(tr("Your progress cannot be opened."))


## Counts a run that has ended. It may be called again for the same run.
func record(session: CombatSession) -> void:
	var before: String = profile.save_text()
	earned.append_array(profile.record(session))
	if not CombatSession.get_read_error().is_empty():
		push_error(CombatSession.get_read_error())
	if not _path.is_empty() and profile.save_text() != before and not profile.save_file(_path).ok:
		complained.emit(tr("The game could not be saved."))


## Empty if the content has no run.
func get_run_id(content: CombatContent) -> StringName:
	var runs: Array[CombatRunOutline] = profile.get_runs(content)
	var index: int = runs.find_custom(func(run: CombatRunOutline) -> bool: return run.id == run_id)
	if index < 0:
		index = runs.find_custom(func(run: CombatRunOutline) -> bool: return run.locked_by.is_empty())
	return &"" if runs.is_empty() else runs[maxi(index, 0)].id


## Null if the content has no such run.
func get_run(content: CombatContent, id: StringName) -> CombatRunOutline:
	for run: CombatRunOutline in profile.get_runs(content):
		if run.id == id:
			return run
	return null


## The `run`, `seed` and `options` of a new run. A share code serves once.
func take_start(content: CombatContent, run: StringName, run_seed: String) -> Dictionary:
	var start: Dictionary = shared
	shared = {}
	earned.clear()
	if start.is_empty():
		var outline: CombatRunOutline = get_run(content, run)
		start = {"run": run, "seed": run_seed, "options": profile.get_start_options(content)}
		start.options.difficulty = 0 if outline == null else mini(difficulty, outline.max_difficulty)
	return start
