@icon("../icons/cardwright.svg")
class_name CombatGame
extends Control
## Plays any package as a whole game, from the title screen to the end of a run.
##
## Make it the root of a scene, and set [member content_path]. Its [member Control.theme] needs only what differs from
## the addon's. It shows the screen that the session's state calls for, and holds no rule.
## [br]The user argument `--seed=N` fixes the first run's seed, `--mod=PATH` adds a mod, and `--bot` has a bot play one
## run, print it and quit.

## The screen shows the present, and waits for the player.
signal settled
## An event is being shown. The session is already further on.
signal event_shown(event: Dictionary)

const Autopilot := preload("autopilot.gd")
const Career := preload("career.gd")
const Controls := preload("controls.gd")
const Play := preload("play.gd")
const Question := preload("question.gd")
const Settings := preload("settings.gd")
const Sparks := preload("widgets/sparks.gd")

const _THEME: Theme = preload("../scenes/theme.tres")
const _FOLDER: String = "res://addons/cardwright/kit/"
## The size that the screens are laid out for.
const _CANVAS: Vector2i = Vector2i(1280, 720)
## The folder of each scene that a `*_scene` property can replace.
const _SCENES: Dictionary[StringName, String] = {
	&"title": "screens",
	&"modules": "screens",
	&"map": "screens",
	&"story": "screens",
	&"fight": "fight",
	&"offer": "screens",
	&"ending": "screens",
	&"hud": "screens",
	&"choice": "dialogs",
	&"deck": "dialogs",
	&"pile": "dialogs",
	&"compendium": "dialogs",
	&"profile": "dialogs",
	&"mods": "dialogs",
	&"menu": "dialogs",
	&"help": "dialogs",
	&"card": "widgets",
	&"actor": "fight",
}

## The folder of the package.
@export_dir var content_path: String
## The run to play. If this is empty and the package has several, the player chooses.
@export var run_id: StringName
## The deck that a new run starts with. Without one, the run's own.
@export var deck: DeckLoadout
## The game's name. If this is empty, the project's.
@export var title: String
## A few words under the name.
@export_multiline var story: String
## The sounds and effects that go with events.
@export var cues: Array[CombatCue] = []
## Languages to offer beside the project's. An English one rewords the kit.
@export var translations: Array[Translation] = []

@export_group("Play")
## Where the run is saved after each command. Empty to play without saving.
@export var save_path: String = "user://run.save"
## Where the player's unlocks, statistics and past runs are kept. Empty to keep nothing.
@export var profile_path: String = "user://profile.save"
## Where players put their mods. Empty to load none.
@export var mods_path: String = "user://mods"
## Where the player's language, pace, window and choice of mods are kept. Empty to keep nothing.
@export var settings_path: String = "user://cardwright.cfg"
## The seed of the first run. Empty for a random one.
@export var first_seed: String
## Whether it stretches the window's contents, so that the screens fit any window.
@export var scales_window: bool = true

@export_group("Scenes")
## Each of these takes the place of the kit's scene of that name, from which it may inherit.
@export var title_scene: PackedScene
@export var modules_scene: PackedScene
@export var map_scene: PackedScene
@export var story_scene: PackedScene
@export var fight_scene: PackedScene
@export var offer_scene: PackedScene
@export var ending_scene: PackedScene
@export var hud_scene: PackedScene
@export var choice_scene: PackedScene
@export var deck_scene: PackedScene
@export var pile_scene: PackedScene
@export var compendium_scene: PackedScene
@export var profile_scene: PackedScene
@export var mods_scene: PackedScene
@export var menu_scene: PackedScene
@export var help_scene: PackedScene
@export var card_scene: PackedScene
@export var actor_scene: PackedScene

## The package at [member content_path], with the mods that are switched on.
var content: CombatContent
## Has the `profile`, and what the player has chosen for the next run.
var career: Career = Career.new()
## Has the `session`, and saves it.
var play: Play = Play.new()
var settings: Settings = Settings.new()
## Holds all that is drawn.
var stage: Control
var screen: CombatScreen
## The bar above the screen.
var hud: CombatScreen
## What lies over the screen, if anything does.
var dialog: CombatScreen
## Draws rising words and bursts over the screen.
var sparks: Sparks

var _screen_id: StringName
var _dialog_id: StringName
var _loaded: Dictionary[StringName, PackedScene] = {}


func _init() -> void:
	add_child(play)
	add_child(settings)


func _ready() -> void:
	theme = _THEME if theme == null else CombatCardView.complete_theme(theme)
	_build_stage()
	play.save_path = save_path
	play.events.handler = _animate
	play.caught_up.connect(follow_session)
	play.complained.connect(stage.get_node("%Toast").say)
	settings.language_changed.connect(_retranslate)
	settings.open(settings_path, translations)
	career.complained.connect(stage.get_node("%Toast").say)
	career.open(profile_path)
	open_content()
	for given: String in _user_arguments("--seed="):
		first_seed = given
	_begin()


func _process(_delta: float) -> void:
	var focused: Control = get_viewport().gui_get_focus_owner()
	if dialog != null and focused != null and stage.get_node("%Below").is_ancestor_of(focused):
		focused.release_focus()
	elif focused == null and not Controls.is_pointer() and screen != null and not play.events.is_playing():
		(screen if dialog == null else dialog).take_focus()


## Opens the package again, with the mods that are switched on now.
func open_content() -> void:
	content = CombatContent.open(content_path, Array(get_mod_paths()).filter(settings.is_mod_on))


## Every mod that is installed, in load order.
func get_mod_paths() -> PackedStringArray:
	var installed: PackedStringArray = [] if mods_path.is_empty() else CombatContent.find_mods(mods_path)
	return installed + _user_arguments("--mod=")


## Leaves the run, which is saved already.
func show_title() -> void:
	close_dialog()
	play.session = null
	_show(&"title")


## Begins a run, and gives whether it could. The saved one is replaced with its first command.
func start_run() -> bool:
	close_dialog()
	var run_seed: String = str(randi()) if first_seed.is_empty() else first_seed
	first_seed = ""
	var start: Dictionary = career.take_start(content, get_run_id(), run_seed)
	if deck != null and deck.run_id == start.run:
		start.options.loadout = deck
	if not play.start(content, start.run, start.seed, start.options):
		return false
	if deck == null and play.get_module_group() != null:
		_show(&"modules")
	else:
		follow_session()
	return true


## Goes on with the saved run.
func continue_run() -> void:
	if play.resume(content):
		follow_session()


## The run that [method start_run] begins; empty if the package has none.
func get_run_id() -> StringName:
	if not run_id.is_empty() or deck != null:
		return deck.run_id if run_id.is_empty() else run_id
	return career.get_run_id(content)


## Gives a command, after asking the player for whatever it lacks: targets, cards or a way to pay.
func give(command: Dictionary) -> void:
	var question: Question = Question.about(command, play.sight)
	if question != null:
		open_dialog(&"choice", question)
	else:
		play.submit(command)


## Shows the screen that the session's state calls for.
func follow_session() -> void:
	if play.session == null or play.events.is_playing():
		return
	var is_asking: bool = play.session.get_pending_choice() != null
	if play.session.is_in_encounter():
		_show(&"fight")
	elif play.is_lost() or play.is_won():
		career.record(play.session)
		_show(&"ending")
	elif not play.session.get_offers().is_empty():
		_show(&"offer")
	elif not is_asking and play.move_on():
		return
	else:
		_show(&"map" if play.get_story() == null else &"story")
	if is_asking:
		open_dialog(&"choice")
	elif dialog != null and _dialog_id == &"offer" and (_screen_id != &"fight" or play.session.get_offers().is_empty()):
		close_dialog()
	settled.emit()


## Lays one of the dialogs over the screen, in place of any other.
func open_dialog(id: StringName, subject: Variant = null) -> void:
	close_dialog()
	dialog = _make_screen(id)
	dialog.subject = subject
	_dialog_id = id
	stage.get_node("%Dialogs").add_child(dialog)
	_let_screen_take_focus(false)
	dialog.refresh()


func close_dialog() -> void:
	if dialog != null:
		dialog.retire()
		dialog = null
		_let_screen_take_focus(true)


## The kit's scene of that name, or the one that replaces it.
func get_scene(id: StringName) -> PackedScene:
	var replacement: PackedScene = get(id + "_scene")
	if replacement == null and not _loaded.has(id):
		_loaded[id] = load(_get_scene_path(id))
	return _loaded[id] if replacement == null else replacement


## Those of [member cues] that go with an event.
func get_cues(event: Dictionary) -> Array[CombatCue]:
	return cues.filter(func(cue: CombatCue) -> bool: return cue != null and cue.matches(event, play.sight))


static func _user_arguments(start: String) -> PackedStringArray:
	var given: Array = Array(OS.get_cmdline_user_args()).filter(
		func(own: String) -> bool: return own.begins_with(start)
	)
	return given.map(func(own: String) -> String: return own.trim_prefix(start))


func _begin() -> void:
	if "--bot" in OS.get_cmdline_user_args():
		_let_bot_play()
	else:
		show_title()


func _get_scene_path(id: StringName) -> String:
	return "%s%s/%s.tscn" % [_FOLDER, _SCENES[id], id]


func _build_stage() -> void:
	if get_parent() is Viewport:
		set_anchors_and_offsets_preset(PRESET_FULL_RECT)
	if scales_window:
		get_window().content_scale_size = _CANVAS
		get_window().content_scale_mode = Window.CONTENT_SCALE_MODE_CANVAS_ITEMS
		get_window().content_scale_aspect = Window.CONTENT_SCALE_ASPECT_EXPAND
	if not title.is_empty():
		get_window().title = title
	stage = load(_FOLDER + "stage.tscn").instantiate()
	add_child(stage)
	move_child(stage, 0)
	sparks = stage.get_node("%Sparks")
	stage.get_node("%Tip").play = play
	hud = _make_screen(&"hud")
	hud.hide()
	stage.get_node("%Below").add_child(hud)


func _let_bot_play() -> void:
	play.save_path = ""
	career.open("")
	var autopilot: Autopilot = Autopilot.new(play)
	add_child(autopilot)
	settled.connect(autopilot.act, CONNECT_DEFERRED)
	if not start_run():
		get_tree().quit(1)
		return
	autopilot.watch()
	if _screen_id == &"modules":
		follow_session()


func _animate(event: Dictionary) -> void:
	if dialog != null and _dialog_id == &"choice":
		close_dialog()
	if event.type == "encounter_started":
		_replace_screen(&"fight")
	event_shown.emit(event)
	var pause: float = 0.0
	for cue: CombatCue in get_cues(event):
		sparks.show_cue(cue, screen.locate(event))
		pause = maxf(pause, cue.pause)
	hud.animate(event)
	await screen.animate(event)
	if pause > 0:
		await create_tween().tween_interval(pause).finished


func _show(id: StringName) -> void:
	if id != _screen_id:
		_replace_screen(id)
	_refresh()


func _replace_screen(id: StringName) -> void:
	if screen != null:
		screen.retire()
	_screen_id = id
	screen = _make_screen(id)
	stage.get_node("%Screens").add_child(screen)
	stage.get_node("%Backdrop").show_scenery(screen.get_scenery(), screen.shade, screen.ground_rise)


func _make_screen(id: StringName) -> CombatScreen:
	var made: CombatScreen = get_scene(id).instantiate()
	made.game = self
	made.play = play
	# The kit's scenes have the addon's theme only so that they can be seen in the editor.
	if made.theme == _THEME:
		made.theme = null
	return made


## While events play, the session is ahead of the screen, and a refresh is on its way.
func _retranslate() -> void:
	if not play.events.is_playing():
		_refresh()


func _refresh() -> void:
	hud.visible = screen.has_hud
	for shown: CombatScreen in [screen, hud, dialog]:
		if shown != null and shown.visible:
			shown.refresh()


## Godot 4.4 lacks the property, and there [method _process] takes the focus back instead.
func _let_screen_take_focus(is_allowed: bool) -> void:
	stage.get_node("%Below").set(&"focus_behavior_recursive", 0 if is_allowed else 1)
