extends "dialog.gd"
## The player's statistics, unlocks and last runs.

const MOST_RUNS: int = 20


func refresh() -> void:
	var profile: CombatProfile = game.career.profile
	_begin(%Statistics, tr("Statistics"))
	var names: Dictionary = {&"runs": tr("Runs"), &"wins": tr("Wins")}
	for statistic: CombatStatistic in profile.get_statistics(game.content):
		%Statistics.add_child(
			make_label("%s: %s" % [names.get(statistic.id, statistic.name), Lore.number(statistic.value)])
		)
	_begin(%Unlocks, tr("Unlocks"))
	for unlock: CombatUnlock in profile.get_unlocks(game.content):
		var heading: Label = make_label(unlock.name if unlock.is_earned else "%s (%s)" % [unlock.name, tr("locked")])
		heading.modulate.a = 1.0 if unlock.is_earned else 0.6
		%Unlocks.add_child(heading)
		%Unlocks.add_child(make_label(unlock.description, &"Detail"))
	%Unlocks.visible = %Unlocks.get_child_count() > 1
	_begin(%History, tr("Last runs"))
	var runs: Array[Dictionary] = profile.get_history().slice(-MOST_RUNS)
	runs.reverse()
	for run: Dictionary in runs:
		%History.add_child(_make_run(run))


func _begin(column: Container, heading: String) -> void:
	_clear(column)
	column.add_child(make_label(heading, &"Subheading"))


## Pressing it copies the run's code.
func _make_run(run: Dictionary) -> HintedButton:
	var outline: CombatRunOutline = game.career.get_run(game.content, game.content.get_current_id(&"runs", run.run))
	var parts: PackedStringArray = [run.run if outline == null else outline.name]
	if run.difficulty > 0:
		parts.append(tr("Difficulty {level}").format({"level": run.difficulty}))
	parts.append(tr("Won") if run.result == "won" else tr("Ended at stop {stop}").format({"stop": run.stops}))
	var button: HintedButton = HintedButton.new()
	button.text = "%s\n%s · %s" % [" · ".join(parts), Time.get_date_string_from_unix_time(run.time), run.share_code]
	button.alignment = HORIZONTAL_ALIGNMENT_LEFT
	button.autowrap_mode = TextServer.AUTOWRAP_WORD_SMART
	button.auto_translate_mode = AUTO_TRANSLATE_MODE_DISABLED
	button.notes = [{"title": tr("Copy code"), "text": ""}]
	button.pressed.connect(DisplayServer.clipboard_set.bind(run.share_code))
	return button
