extends Control
## Saltwick, the demo game. It shows the screen that the session's state calls for; the rules are in `content/demo`.
##
## User arguments: `--seed=N` fixes the first run's seed, and `--bot` has a bot play that run, print it and quit.

## The screen shows the present, and waits for the player.
signal settled

const Autopilot := preload("autopilot.gd")
const Controls := preload("controls.gd")
const Dialog := preload("dialogs/dialog.gd")
const Play := preload("play.gd")
const Screen := preload("screens/screen.gd")
const Settings := preload("settings.gd")
const SMALLEST_WINDOW: Vector2i = Vector2i(1280, 720)
const SCENES: Dictionary[StringName, PackedScene] = {
	&"title": preload("screens/title.tscn"),
	&"lamps": preload("screens/lamps.tscn"),
	&"map": preload("screens/map.tscn"),
	&"fight": preload("fight/fight.tscn"),
	&"offer": preload("screens/offer.tscn"),
	&"ending": preload("screens/ending.tscn"),
	&"choice": preload("dialogs/choice.tscn"),
	&"deck": preload("dialogs/deck.tscn"),
	&"pile": preload("dialogs/pile.tscn"),
	&"menu": preload("dialogs/menu.tscn"),
	&"help": preload("dialogs/help.tscn"),
}

## Empty for a random one.
@export var first_seed: String

var play: Play = Play.new()
var settings: Settings = Settings.new()
var screen: Screen
## What lies over the screen, if anything does.
var dialog: Dialog

var _screen_id: StringName

@onready var _hud: Screen = %Hud


func _init() -> void:
	add_child(play)
	add_child(settings)


func _ready() -> void:
	get_window().min_size = SMALLEST_WINDOW
	get_window().title = "Saltwick"
	play.events.handler = _animate
	play.events.finished.connect(_follow_session)
	play.complained.connect(%Toast.say)
	settings.language_changed.connect(_retranslate)
	settings.open()
	%Controls.device_changed.connect(get_tree().call_group.bind(&"hinted", &"queue_redraw"))
	_attach(_hud)
	for argument: String in OS.get_cmdline_user_args():
		if argument.begins_with("--seed="):
			first_seed = argument.trim_prefix("--seed=")
	if "--bot" in OS.get_cmdline_user_args():
		_let_bot_play()
	else:
		_go(&"title")


func _process(_delta: float) -> void:
	var needs_focus: bool = Controls.device != Controls.Device.MOUSE and get_viewport().gui_get_focus_owner() == null
	if needs_focus and screen != null and not play.events.is_playing():
		(screen if dialog == null else dialog).take_focus()


func _let_bot_play() -> void:
	play.save_path = ""
	if not _start_run():
		get_tree().quit(1)
		return
	var autopilot: Autopilot = Autopilot.new(play)
	add_child(autopilot)
	settled.connect(autopilot.act, CONNECT_DEFERRED)
	_follow_session()


func _start_run() -> bool:
	var run_seed: String = str(randi()) if first_seed.is_empty() else first_seed
	first_seed = ""
	return play.start(run_seed)


## Where a screen asks to go: `new_run`, `saved_run`, `title`, or `on` with the run.
func _go(place: StringName) -> void:
	_close_dialog()
	match place:
		&"title":
			play.session = null
			_show(&"title")
		&"new_run":
			if _start_run():
				_show(&"lamps")
		&"saved_run":
			if play.resume():
				_follow_session()
		&"on":
			_follow_session()


func _animate(event: Dictionary) -> void:
	if dialog != null and dialog.scene_file_path == SCENES[&"choice"].resource_path:
		_close_dialog()
	if event.type == "encounter_started":
		_replace_screen(&"fight")
	_hud.animate(event)
	await screen.animate(event)


func _follow_session() -> void:
	var course: CombatCourse = play.session.get_course()
	var is_asking: bool = play.session.get_pending_choice() != null
	if play.session.is_in_encounter():
		_show(&"fight")
	elif play.session.get_run().is_over or course.is_complete:
		_show(&"ending")
	elif not play.session.get_offers().is_empty():
		_show(&"offer")
	elif not is_asking and course.stops[course.stop].taken >= 0 and course.options[0].kind == &"action":
		# What follows a fight leaves nothing to choose.
		play.submit({"type": "advance"})
		return
	else:
		_show(&"map")
	if is_asking:
		_open_dialog(&"choice")
	settled.emit()


func _show(id: StringName) -> void:
	if id != _screen_id:
		_replace_screen(id)
	_refresh()


func _replace_screen(id: StringName) -> void:
	if screen != null:
		screen.retire()
	_screen_id = id
	screen = SCENES[id].instantiate()
	_attach(screen)
	%Screens.add_child(screen)
	%Backdrop.show_scenery(screen.get_scenery(), screen.shade, screen.ground_rise)


## While events play, the session is ahead of the screen, and a refresh is on its way.
func _retranslate() -> void:
	if not play.events.is_playing():
		_refresh()


func _refresh() -> void:
	_hud.visible = screen.has_hud
	for shown: Screen in [screen, _hud, dialog]:
		if shown != null and shown.visible:
			shown.refresh()


func _attach(added: Screen) -> void:
	added.play = play
	added.settings = settings
	added.went.connect(_go)
	added.opened.connect(_open_dialog)


func _open_dialog(id: StringName, subject: StringName = &"") -> void:
	_close_dialog()
	dialog = SCENES[id].instantiate()
	dialog.subject = subject
	_attach(dialog)
	dialog.closed.connect(_close_dialog)
	%Dialogs.add_child(dialog)
	%Stage.focus_behavior_recursive = FOCUS_BEHAVIOR_DISABLED
	dialog.refresh()


func _close_dialog() -> void:
	if dialog != null:
		dialog.retire()
		dialog = null
		%Stage.focus_behavior_recursive = FOCUS_BEHAVIOR_INHERITED
