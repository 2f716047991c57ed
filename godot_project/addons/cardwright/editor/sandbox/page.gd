@tool
extends "../widgets/page.gd"
## The sandbox: plays one fight by hand, back and forth. When the content or the deck changes, it plays it again.

const Explanation: GDScript = preload("explanation.gd")
const Playback: GDScript = preload("playback.gd")
const Row: GDScript = preload("../widgets/row.gd")
const RowList: GDScript = preload("../widgets/row_list.gd")
const Source: GDScript = preload("../project/source.gd")
const Table: GDScript = preload("table.gd")

var playback: Playback = Playback.new()
var table: Table = Table.new()
var history: RowList = RowList.new(_make_history_row)
var explanation: Explanation = Explanation.new()
var encounter: OptionButton
var seed_field: LineEdit = LineEdit.new()
var back: Button
var forward: Button
var failure: Label

var _save: Button
var _split: Control
## Which of the subject's openings was played.
var _played_with: int = -1
## These outlast a fight that cannot start, as when the deck is short of a card in mid-edit.
var _last_frames: Array[Dictionary] = []
var _last_position: int = 0


func _init(shown: Subject = null) -> void:
	super(shown)
	var bar: HBoxContainer = Look.bar(body)
	encounter = Look.chooser(bar, "The encounter", 130, restart)
	Look.label(bar, "Seed", &"dim")
	seed_field.text = "1"
	seed_field.custom_minimum_size.x = Look.scaled(80)
	seed_field.tooltip_text = "Press Enter to restart with this seed"
	seed_field.text_submitted.connect(restart.unbind(1))
	bar.add_child(seed_field)
	Look.button(bar, "", &"RandomNumberGenerator", "Restart with a random seed", _reseed)
	Look.button(bar, "", &"Reload", "Restart", restart)
	bar.add_spacer(false)
	back = Look.button(bar, "", &"Back", "Step back", func() -> void: history.select(playback.position - 1))
	forward = Look.button(bar, "", &"Forward", "Step forward", func() -> void: history.select(playback.position + 1))
	_save = Look.button(bar, "Save as Test...", &"Save", "Save the play up to here as a scenario file", _ask_for_test)
	failure = Look.paragraph(body, "", &"error")
	_split = Look.fill(body, HSplitContainer.new())
	Look.fill(_split, table)
	var side: Control = Look.fill(_split, VSplitContainer.new(), 1.15)
	Look.fill(side, history)
	var lower: Control = Look.fill(side, VBoxContainer.new(), 3.5)
	lower.add_child(explanation.heading)
	Look.fill(lower, explanation)
	history.selection_changed.connect(_show_frame)
	table.commanded.connect(_submit)
	table.numbers_inspected.connect(explanation.show_description)
	table.actor_inspected.connect(
		func(actor: CombatActor) -> void: explanation.show_actor(actor, playback.session().inspect_zones())
	)
	explanation.definition_requested.connect(_open_definition)


func restart() -> void:
	_last_frames = []
	_start()


func save_test(path: String) -> void:
	var title: String = path.get_file().get_basename().replace("_", " ")
	var text: String = playback.to_scenario(title, Source.relative(subject.folder, path.get_base_dir()))
	var error: String = Source.write(path, text) if text else Look.reason(CombatContent.get_read_error())
	if not error:
		EditorInterface.get_resource_filesystem().scan()
	Source.tell(error if error else "Saved the play as %s." % path, not error.is_empty())


func _refresh() -> String:
	if subject.obstacle():
		return subject.obstacle()
	var encounters: PackedStringArray = subject.content.get_ids(&"encounters")
	if encounters.is_empty():
		return "The package has no encounter."
	if _played_with != subject.openings:
		_played_with = subject.openings
		_last_frames = []
	Look.offer(encounter, encounters)
	# The encounter that was played stays chosen while a slip hides it.
	if _last_frames.size() > 1:
		var played: String = subject.content.get_current_id(&"encounters", _last_frames[0].command.encounter)
		encounter.select(encounters.find(played))
		encounter.text = played
	_start()
	return ""


func _start() -> void:
	var seed_text: String = seed_field.text.strip_edges()
	failure.text = Look.sentence(
		playback.start(subject.content, subject.run_id, seed_text, subject.options(), encounter.text)
	)
	failure.visible = playback.position < 0
	_split.visible = not failure.visible
	for button: Button in [back, forward, _save]:
		button.disabled = failure.visible
	if not failure.visible:
		playback.replay(_last_frames)
		_last_frames = playback.frames
		history.show_rows(playback.frames.size())
		history.select(mini(_last_position, playback.position))


func _reseed() -> void:
	seed_field.text = str(randi_range(1, 999999))
	restart()


func _submit(command: Dictionary) -> void:
	var result: CombatResult = playback.submit(command)
	if result.ok:
		history.show_rows(playback.frames.size())
		history.select(playback.position)
	else:
		table.show_refusal(result.message)


func _show_frame() -> void:
	playback.position = history.selected
	_last_position = history.selected
	back.disabled = playback.position == 0
	forward.disabled = playback.position == playback.frames.size() - 1
	table.show_session(playback.session())
	var frame: Dictionary = playback.frames[playback.position]
	if frame.refusal:
		explanation.show_refusal(frame.title, Look.sentence(frame.refusal))
	else:
		explanation.show_command(frame.title, frame.session.get_trace(), frame.result.events)


func _make_history_row(index: int) -> Row:
	var row: Row = Row.new(playback.frames[index].title, "", str(index + 1))
	row.title_tone = &"dim" if index > playback.position else &"font"
	if playback.frames[index].refusal:
		row.icon = &"StatusWarning"
		row.title_tone = &"dim"
		row.detail = "skipped: " + playback.frames[index].refusal
		row.detail_tone = &"warning"
	return row


func _open_definition(kind: String, id: String) -> void:
	var place: Dictionary = subject.index().locate(kind, id)
	if place:
		Source.open(place)


func _ask_for_test() -> void:
	var folder: String = subject.folder.path_join("tests")
	DirAccess.make_dir_absolute(folder)
	var stem: String = folder.path_join(
		"%s_seed_%s" % [encounter.text.validate_filename(), playback.session().get_run().seed]
	)
	Source.ask_for_path("Save as Scenario Test", Source.unused_path(stem, "json"), save_test)
