@tool
extends "../widgets/page.gd"
## The sandbox: plays one fight by hand, back and forth. When the content or the deck changes, it plays it again.

const Encounters: GDScript = preload("../simulate/encounters.gd")
const Explanation: GDScript = preload("explanation.gd")
const Playback: GDScript = preload("playback.gd")
const Row: GDScript = preload("../widgets/row.gd")
const RowList: GDScript = preload("../widgets/row_list.gd")
const Source: GDScript = preload("../project/source.gd")
const Stage: GDScript = preload("stage.gd")
const StageView: GDScript = preload("stage_view.gd")
const Table: GDScript = preload("table.gd")

var playback: Playback = Playback.new()
var table: Table = Table.new()
var history: RowList = RowList.new(_make_history_row)
var explanation: Explanation = Explanation.new()
var stage: Stage = Stage.new()
var stage_view: StageView
var stage_button: Button
var encounter: OptionButton
var seed_field: LineEdit = LineEdit.new()
var back: Button
var forward: Button
var failure: Label

var _save: Button
var _tabs: TabBar = TabBar.new()
var _numbers: Control
## Arranges the stage in the background, for the recording beside it; null while nothing is being arranged.
var _staging: CombatScenario
var _staged_recording: Dictionary
## The stage or the content has changed since that began.
var _is_staging_stale: bool = false
## A card to try as soon as the content has it.
var _card_to_try: String
var _upgrades_to_try: PackedStringArray
## Which of the subject's openings was played.
var _played_with: int = -1
## These outlast a fight that cannot start, as when the deck is short of a card in mid-edit.
var _last_frames: Array[Dictionary] = []
var _last_position: int = 0


func _init(shown: Subject = null) -> void:
	super(shown)
	var bar: HBoxContainer = Look.bar(body)
	encounter = Look.chooser(bar, "The encounter", 120, _change_encounter)
	Look.label(bar, "Seed", &"dim")
	seed_field.text = "1"
	seed_field.custom_minimum_size.x = Look.scaled(70)
	seed_field.tooltip_text = "Press Enter to restart with this seed"
	seed_field.text_submitted.connect(restart.unbind(1))
	bar.add_child(seed_field)
	Look.button(bar, "", &"RandomNumberGenerator", "Restart with a random seed", _reseed)
	Look.button(bar, "", &"Reload", "Restart", restart)
	stage_button = Look.button(bar, "Stage", &"Edit", "Arrange the hand, statuses and enemies", _toggle_stage)
	stage_button.toggle_mode = true
	bar.add_spacer(false)
	back = Look.button(bar, "", &"Back", "Step back", func() -> void: history.select(playback.position - 1))
	forward = Look.button(bar, "", &"Forward", "Step forward", func() -> void: history.select(playback.position + 1))
	_save = Look.button(bar, "Save as Test...", &"Save", "Save the play up to here as a scenario file", _ask_for_test)
	failure = Look.paragraph(body, "", &"error")
	var split: Control = Look.fill(body, HSplitContainer.new())
	Look.fill(split, table)
	var side: Control = Look.fill(split, VSplitContainer.new(), 1.15)
	Look.fill(side, history)
	var lower: Control = Look.fill(side, VBoxContainer.new(), 3.5)
	lower.add_child(_tabs)
	_numbers = Look.fill(lower, VBoxContainer.new())
	_numbers.add_child(explanation.heading)
	Look.fill(_numbers, explanation)
	stage_view = Look.fill(lower, StageView.new(subject, stage))
	_tabs.add_tab("Numbers")
	_tabs.add_tab("Stage")
	_tabs.tab_changed.connect(_show_parts.unbind(1))
	stage.rearranged.connect(restart)
	stage.adjusted.connect(_start)
	history.selection_changed.connect(_show_frame)
	table.commanded.connect(_submit)
	table.numbers_inspected.connect(explanation.show_description)
	table.actor_inspected.connect(
		func(actor: CombatActor) -> void: explanation.show_actor(actor, playback.session().inspect_zones())
	)
	explanation.definition_requested.connect(_open_definition)


func _ready() -> void:
	set_process(_staging != null)


func _process(_delta: float) -> void:
	if not _staging.is_done():
		return
	var finished: CombatScenario = _staging
	_staging = null
	set_process(false)
	if stage.is_set() and _is_staging_stale:
		_start()
	elif stage.is_set():
		_go_on(playback.start_staged(finished, _staged_recording))
		stage_view.show_opening(playback.frames[0].session if playback.frames else null)


func restart() -> void:
	_last_frames = []
	_card_to_try = ""
	_start()


## Stages the open deck's fight with this card in hand, and with enough to pay for it.
func try_card(id: String, upgrades: PackedStringArray = []) -> void:
	_card_to_try = id
	_upgrades_to_try = upgrades
	invalidate()


## Whether the table still shows the fight from before the last change to the stage.
func is_staging() -> bool:
	return _staging != null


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
	var encounters: PackedStringArray = Encounters.ids(subject)
	if encounters.is_empty():
		return "The package has no encounter."
	if _played_with != subject.openings:
		_played_with = subject.openings
		_last_frames = []
		stage.clear()
	Look.offer(encounter, encounters)
	# The encounter that was played stays chosen while a slip hides it.
	if _last_frames.size() > 1:
		var played: String = subject.content.get_current_id(&"encounters", _last_frames[0].command.encounter)
		encounter.select(encounters.find(played))
		encounter.text = played
	if _card_to_try and subject.content.describe_card(_card_to_try):
		_stage_tried_card()
	else:
		_start()
	if _card_to_try:
		failure.text = "The card `%s` is not compiled yet. The Content panel lists any errors." % _card_to_try
		failure.show()
	return ""


func _start() -> void:
	if subject.obstacle():
		return
	if not stage.is_set():
		_go_on(_start_unstaged())
	elif _staging:
		# Dropping it would wait for its thread.
		_is_staging_stale = true
	else:
		stage.follow_redirects(subject.content)
		_staged_recording = {
			run = subject.content.get_current_id(&"runs", subject.run_id),
			seed = seed_field.text.strip_edges(),
			stage = {encounter = encounter.text, actors = stage.to_pairs()},
		}
		_is_staging_stale = false
		_staging = CombatScenario.stage(subject.content, _staged_recording)
		set_process(_staging != null)
		if _staging == null:
			_go_on(Look.reason(CombatScenario.get_open_error()))


## Gives the reason if the fight cannot start.
func _start_unstaged() -> String:
	var seed_text: String = seed_field.text.strip_edges()
	return playback.start(subject.content, subject.run_id, seed_text, subject.options(), encounter.text)


## Gives the earlier commands again in a fight that has just begun, or shows why it has not.
func _go_on(reason: String) -> void:
	failure.text = Look.sentence(reason)
	failure.visible = not reason.is_empty()
	for button: Button in [back, forward, _save]:
		button.disabled = failure.visible
	history.show_rows(0)
	if not failure.visible:
		playback.replay(_last_frames)
		_last_frames = playback.frames
		history.show_rows(playback.frames.size())
		history.select(mini(_last_position, playback.position))
	_show_parts()


## While a stage keeps the fight from starting, it stays in view to be mended.
func _show_parts() -> void:
	var has_begun: bool = history.count > 0
	stage_button.set_pressed_no_signal(stage.is_set())
	stage_button.disabled = not has_begun and not stage.is_set()
	table.visible = has_begun
	history.visible = has_begun
	_tabs.visible = has_begun and stage.is_set()
	stage_view.visible = stage.is_set() and (_tabs.current_tab == 1 or not has_begun)
	_numbers.visible = has_begun and not stage_view.visible


func _toggle_stage() -> void:
	if stage.is_set():
		stage.clear()
	else:
		stage.copy(playback.session())
		_tabs.current_tab = 1
	restart()


## A stage keeps its player, and takes the others from the new encounter.
func _change_encounter() -> void:
	if stage.is_set():
		_last_frames = []
		_go_on(_start_unstaged())
		if not failure.visible:
			stage.copy(playback.session(), true)
	restart()


func _stage_tried_card() -> void:
	var card: CombatCard = subject.content.describe_upgraded_card(_card_to_try, _upgrades_to_try)
	card = card if card else subject.content.describe_card(_card_to_try)
	_card_to_try = ""
	_last_frames = []
	stage.clear()
	_start()
	if not failure.visible:
		stage.copy(playback.session())
		stage.deal(card)


func _reseed() -> void:
	seed_field.text = str(randi_range(1, 999999))
	restart()


func _submit(command: Dictionary) -> void:
	var result: CombatResult = playback.submit(command)
	if result.ok:
		history.show_rows(playback.frames.size())
		history.select(playback.position)
		_tabs.current_tab = 0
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
		explanation.show_command(frame.title, frame.session.get_trace(), frame.events)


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
